# shellcheck shell=bash
# The real applications of the test bed.

# Sets WHYTAP_APPS_PYTHON to a Python that has Wagtail, which needs Python 3.11 or later.
need_apps() {
  need_npm_packages "$ROOT/tests/apps"
  (need_python_packages apps "$ROOT/tests/apps/requirements.txt") || exit
  export WHYTAP_APPS_PYTHON=$CACHE_DIR/python/apps/bin/python
}
