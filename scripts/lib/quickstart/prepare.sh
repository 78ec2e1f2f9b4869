# shellcheck shell=bash
# What the quickstart builds and downloads, side by side. The example waits only for what it needs.

PROGRESS_SECONDS=15

# In the foreground, where sudo can ask.
install_system_packages() {
  need_build_packages
  need_commands curl jq ps
  need_python
  need_browser
  need_node
}

# logged NAME COMMAND...: keeps COMMAND's output in DIR/NAME.log, and shows its end on a failure.
logged() {
  local log=$DIR/$1.log
  shift
  ("$@") &>"$log" || die_with_log 3 "could not get ready." "$log"
}

# when_idle COMMAND...: for a job that must not slow the build.
when_idle() {
  renice -n 19 -p "$BASHPID" >/dev/null || true
  "$@"
}

# labelled LABEL COMMAND...: for a job whose messages come between those of others.
labelled() {
  local label=$1
  shift
  "$@" 2>&1 | sed -u "s/^/[$label] /" >&2
}

# with_progress DESCRIBE COMMAND...: says now and then what the function DESCRIBE prints.
with_progress() {
  local describe=$1 status=0
  shift
  start_job progress report_progress "$describe"
  "$@" || status=$?
  stop_job progress
  return "$status"
}

report_progress() {
  SECONDS=0
  while sleep "$PROGRESS_SECONDS"; do
    say "... $("$1") ($SECONDS s)"
  done
}

describe_build() {
  echo "building$(sed -nE 's|^\[([0-9]+)/([0-9]+)].*|, at step \1 of \2|p' "$DIR/build.log" | tail -n 1)"
}

describe_download() {
  local size
  size=$(du --summarize --si "$CACHE_DIR/models" 2>/dev/null | cut -f 1) || true
  echo "getting the model ready, with ${size:-nothing} on disk so far"
}

describe_model() {
  echo "the model is working"
}

start_building() {
  say "== Building, and installing the demo device. The compiler's output is in $DIR/build.log."
  start_job build logged build "$ROOT/scripts/build"
  start_job device logged npm need_demo_device
  start_job grpcurl when_idle logged grpcurl need_grpcurl
}

await_build() {
  await_job build && await_job device
}

# Leaves the path of the model in DIR/model-file.
download_local_model() {
  export HF_HUB_DISABLE_PROGRESS_BARS=1
  need_model_file
  echo "$WHYTAP_LOCAL_MODEL" >"$DIR/model-file"
  when_idle need_llama_server
}
