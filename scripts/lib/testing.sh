# shellcheck shell=bash
# What the tests need beyond the build.

need_test_packages() {
  need_build_packages
  need_packages libcmocka-dev
}

# Debian's package would also start a Prometheus server, so it is only unpacked.
need_promtool() {
  have promtool && return
  local dir=$CACHE_DIR/promtool
  install_once "$dir" prometheus unpack_package "$dir" prometheus ||
    die 3 "could not get promtool. Run apt-get update, or put Prometheus's promtool on PATH."
  export PATH=$dir/usr/bin:$PATH
}

# Likewise. Its libraries are those that apt would install with it.
need_pgbouncer() {
  have pgbouncer && return
  local dir=$CACHE_DIR/pgbouncer
  need_packages libevent-dev libc-ares-dev
  install_once "$dir" pgbouncer unpack_package "$dir" pgbouncer ||
    die 3 "could not get pgbouncer. Run apt-get update, or put PgBouncer on PATH."
  export PATH=$dir/usr/sbin:$PATH
}

unpack_package() (
  say "Unpacking from apt: $2"
  mkdir -p "$1" && cd "$1" || exit
  apt-get -qq download "$2" 2>/dev/null || { apt_update && apt-get -qq download "$2"; } || exit
  dpkg-deb --extract ./*.deb . && rm ./*.deb
)

# Sets WHYTAP_MINIWOB to the folder of MiniWoB++'s pages. The rest of that package is not used.
need_miniwob() {
  local dir=$CACHE_DIR/miniwob version=1.1.0
  need_python
  install_once "$dir" "$version" unpack_miniwob "$dir" "$version" ||
    die 3 "pip could not install miniwob. Check the network and pip's settings."
  export WHYTAP_MINIWOB=$dir/package/miniwob/html
}

unpack_miniwob() {
  say "Installing with pip: miniwob==$2"
  python3 -m venv "$1" && "$1/bin/python" -m pip install --quiet --no-cache-dir --no-deps \
    --disable-pip-version-check --target "$1/package" "miniwob==$2"
}

# build_preset PRESET: the linters and the tests may both ask for one at once.
build_preset() {
  alone "$ROOT $1" configure_and_build "$1"
}

configure_and_build() {
  cmake --preset "$1" --log-level=WARNING &&
    cmake --build --preset "$1" --parallel "$(getconf _NPROCESSORS_ONLN)"
}
