# shellcheck shell=bash
# What the fuzzers and the fault campaign need.

need_fuzz_packages() {
  need_test_packages
  need_packages clang-14 libclang-rt-14-dev
  need_commands jq
}

# What tests/faults needs beyond the other end-to-end tests.
need_fault_packages() {
  need_packages postgresql libfaketime
  need_commands sqlite3 patch
}
