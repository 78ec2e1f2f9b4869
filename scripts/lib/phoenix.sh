# shellcheck shell=bash
# Arize Phoenix, a real collector of traces, for tests and benchmarks.

PHOENIX_PACKAGE='arize-phoenix[pg]==20.26.1'
PHOENIX_INSTALLER='uv==0.13.15'

# Sets WHYTAP_PHOENIX to a Python that has Phoenix, which needs Python 3.11 or later.
need_phoenix() {
  local dir=$CACHE_DIR/python/phoenix
  need_python
  install_once "$dir" "$(python3 --version) $PHOENIX_PACKAGE" install_phoenix "$dir" ||
    die 3 "could not install $PHOENIX_PACKAGE." \
      "Check the network and the settings of pip and uv, then run this again."
  export WHYTAP_PHOENIX=$dir/bin/python
}

# It has about 150 packages, which uv fetches side by side and does not compile.
install_phoenix() {
  say "Installing with uv: $PHOENIX_PACKAGE"
  python3 -m venv "$1" &&
    "$1/bin/python" -m pip install --quiet --no-cache-dir --disable-pip-version-check \
      "$PHOENIX_INSTALLER" &&
    "$1/bin/uv" pip install --quiet --no-cache --python "$1/bin/python" "$PHOENIX_PACKAGE"
}
