# shellcheck shell=bash
# System packages, by their Debian names.

have_apt() {
  have apt-get && have dpkg-query
}

# need_packages PACKAGE...
need_packages() {
  local package missing=() is_present=looks_present
  have_apt && is_present=is_installed
  for package; do
    "$is_present" "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  have_apt || die 3 "this system has no apt, so nothing was installed." \
    "Needed, by their Debian names: $*" \
    "Install your system's packages for these, which were not found: ${missing[*]}"
  apt_install "${missing[@]}"
}

# need_commands COMMAND...: for tools that serve equally well wherever they came from.
need_commands() {
  local command missing=()
  for command; do
    have "$command" && continue
    case $command in
      ps) missing+=(procps) ;;
      *) missing+=("$command") ;;
    esac
  done
  ((${#missing[@]} == 0)) || need_packages "${missing[@]}"
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

# Without dpkg, a package is judged by a program or a library that it brings.
looks_present() {
  case $1 in
    build-essential) have cc && have make ;;
    ninja-build) have ninja ;;
    procps) have ps ;;
    protobuf-compiler) have protoc ;;
    protobuf-c-compiler) have protoc-gen-c ;;
    python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
    postgresql) have postgres || have pg_config ;;
    libcurl4-openssl-dev) have_library libcurl ;;
    libexpat1-dev) have_library expat ;;
    libglib2.0-dev) have_library glib-2.0 ;;
    lib*-dev)
      local name=${1%-dev}
      have_library "$name" || have_library "${name#lib}"
      ;;
    *) have "$1" ;;
  esac
}

have_library() {
  pkg-config --exists "$1" 2>/dev/null
}

# apt_as_root ARGUMENT...
apt_as_root() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  alone apt "${apt[@]}" "$@" >&2
}

# One broken source fails the update, though the packages may well come from another.
apt_update() {
  apt_as_root update || say "apt could not update every package list; trying with what it has."
}

apt_install() {
  local by_hand="As root, run: apt-get update && apt-get install $*"
  ((EUID == 0)) || have sudo ||
    die 3 "packages are missing, and there is no sudo to install them with." "$by_hand"

  say "Installing with apt: $*"
  apt_update
  apt_as_root install --yes --no-install-recommends "$@" ||
    die 3 "apt could not install the missing packages." "$by_hand"
}
