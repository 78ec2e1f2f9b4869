# shellcheck shell=bash
# Arize Phoenix, a real collector of traces, for tests and benchmarks.

# Sets WHYTAP_PHOENIX to a Python that has Phoenix, which needs Python 3.11 or later.
need_phoenix() {
  local dir=$CACHE_DIR/python/phoenix requirements=$ROOT/scripts/lib/phoenix-requirements.txt
  need_python
  install_once "$dir" "$(python3 --version && cat -- "$requirements")" \
    install_phoenix "$dir" "$requirements" ||
    die 3 "could not install the packages in $requirements." \
      "Check the network and the settings of pip and uv, then run this again."
  export WHYTAP_PHOENIX=$dir/bin/python
}

# uv fetches the 145 packages side by side, and compiles none ahead of its use.
install_phoenix() {
  say "Installing with uv: $(grep '^arize-phoenix==' "$2")"
  python3 -m venv "$1" &&
    "$1/bin/python" -m pip install --quiet --no-cache-dir --disable-pip-version-check uv==0.13.15 &&
    "$1/bin/uv" pip install --quiet --no-cache --python "$1/bin/python" -r "$2"
}
