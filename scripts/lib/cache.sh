# shellcheck shell=bash
# The folder that downloads go to, and installs that happen only once.

CACHE_DIR=${WHYTAP_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/whytap}
[[ $CACHE_DIR == /* ]] || CACHE_DIR=$PWD/$CACHE_DIR

have() {
  command -v -- "$1" >/dev/null
}

# install_once DIR RECIPE COMMAND...: has COMMAND make DIR, unless DIR was made from the same RECIPE
# (any text). The stamp is written last, so an interrupted install starts again from nothing. It
# names DIR too, because installed programs remember their own path and do not survive a move.
install_once() {
  { mkdir -p "$CACHE_DIR/locks" && [[ -w $CACHE_DIR/locks ]]; } ||
    die 2 "cannot write to $CACHE_DIR. Set WHYTAP_CACHE_DIR to a folder of your own."
  alone "$1" install_unless_stamped "$@"
}

install_unless_stamped() (
  local dir=$1 stamp
  stamp=$(cksum <<<"$1 $2")
  shift 2
  [[ -f $dir/.installed && $(<"$dir/.installed") == "$stamp" ]] && exit
  rm -rf -- "$dir" && "$@" >&2 && mkdir -p "$dir" && echo "$stamp" >"$dir/.installed"
)

# alone NAME COMMAND...: runs COMMAND while no other script runs one under the same NAME.
alone() {
  local name=$1
  shift
  if have flock && mkdir -p "$CACHE_DIR/locks"; then
    (
      flock --nonblock 9 || say "Waiting for another script that is busy with $name"
      flock 9 && "$@"
    ) 9>"$CACHE_DIR/locks/$(cksum <<<"$name" | tr ' ' -)"
  else
    "$@"
  fi
}
