# shellcheck shell=bash
# What the fuzzers are built with.
