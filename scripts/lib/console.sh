# shellcheck shell=bash
# What the Console's page is built and tested with.
