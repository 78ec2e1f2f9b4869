# shellcheck shell=bash
# What the Console's page is built and tested with.

# CMake installs the page's own npm packages.
need_console_build() {
  need_node
}

need_console_tests() {
  need_browser
  need_commands openssl
  need_npm_packages "$ROOT/tests"
}
