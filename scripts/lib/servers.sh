# shellcheck shell=bash
# Servers that live no longer than the script that starts them. Each one leads a process group,
# which its own children join, so it is ended whole and by number. Sourcing this file takes over
# the script's traps.

SERVER_GROUPS=() SERVER_NAMES=() SERVER_LOGS=() TEMPORARY_PATHS=()
declare -A JOB_GROUPS=()
STOP_GRACE_SECONDS=5

trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# own_folder DIR: makes DIR, for logs and the like, and prints its absolute path.
own_folder() {
  { mkdir -p -- "$1" && [[ -w $1 ]]; } || die 2 "cannot write to $1. Choose a folder of your own."
  (CDPATH='' cd -- "$1" && pwd)
}

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# start_server NAME LOG COMMAND...
start_server() {
  local name=$1 log=$2
  shift 2
  : >"$log"
  set -m
  "$@" </dev/null >>"$log" 2>&1 &
  SERVER_GROUPS+=("$!") SERVER_NAMES+=("$name") SERVER_LOGS+=("$log")
  set +m
  disown
}

# run_stoppably NAME COMMAND...: runs COMMAND to its end. Unlike a plain command, it does not hold
# up a signal to the script: it is then ended first, while the servers that it uses are still there.
run_stoppably() {
  local name=$1 status=0
  shift
  set -m
  "$@" </dev/null &
  SERVER_GROUPS+=("$!") SERVER_NAMES+=("$name") SERVER_LOGS+=(/dev/null)
  set +m
  wait "$!" || status=$?
  forget_server_at -1
  return "$status"
}

# start_job NAME COMMAND...: as a server, but it is expected to end, and its output is not taken.
start_job() {
  local name=$1
  shift
  set -m
  "$@" </dev/null &
  JOB_GROUPS[$name]=$!
  set +m
}

# await_job NAME: returns the job's status.
await_job() {
  local status=0
  wait "${JOB_GROUPS[$1]}" || status=$?
  unset "JOB_GROUPS[$1]"
  return "$status"
}

# stop_job NAME
stop_job() {
  disown "${JOB_GROUPS[$1]}" 2>/dev/null || true # Or the shell would report its end.
  stop_group "$1" "${JOB_GROUPS[$1]}"
  unset "JOB_GROUPS[$1]"
}

# await_server SECONDS CHECK...: waits until CHECK says that the server started last is ready.
await_server() {
  local limit=$1 deadline=$((SECONDS + $1))
  shift
  until "$@"; do
    check_servers
    ((SECONDS < deadline)) ||
      die_with_log 3 "${SERVER_NAMES[-1]} was not ready after $limit s." "${SERVER_LOGS[-1]}"
    sleep 0.2
  done
}

# answers URL: a CHECK for await_server.
answers() {
  curl --fail --silent --noproxy '*' --max-time 2 --output /dev/null "$1"
}

# Returns only by ending the script: on a signal, or when its parent or a server is gone.
serve_until_stopped() {
  while (($(ps -o ppid= -p $$) + 0 == PPID)); do
    check_servers
    sleep 0.5
  done
  exit 129
}

check_servers() {
  local i
  for i in "${!SERVER_GROUPS[@]}"; do
    kill -0 "${SERVER_GROUPS[i]}" 2>/dev/null ||
      die_with_log 3 "${SERVER_NAMES[i]} has stopped." "${SERVER_LOGS[i]}"
  done
}

# publish FILE: FILE.new becomes FILE, which is thus never seen half written, until the script ends.
publish() {
  remove_on_exit "$1"
  mv -- "$1.new" "$1"
}

remove_on_exit() {
  TEMPORARY_PATHS+=("$@")
}

# Ends the servers, newest first, and returns when they are gone.
stop_servers() {
  while ((${#SERVER_GROUPS[@]} > 0)); do
    stop_newest_server
  done
}

stop_newest_server() {
  stop_server_at -1
}

# stop_server NAME
stop_server() {
  local i
  for i in "${!SERVER_NAMES[@]}"; do
    [[ ${SERVER_NAMES[i]} != "$1" ]] || stop_server_at "$i"
  done
}

stop_server_at() {
  stop_group "${SERVER_NAMES[$1]}" "${SERVER_GROUPS[$1]}"
  forget_server_at "$1"
}

forget_server_at() {
  unset "SERVER_GROUPS[$1]" "SERVER_NAMES[$1]" "SERVER_LOGS[$1]"
}

# stop_group NAME GROUP
stop_group() {
  end_group TERM "$2" || end_group KILL "$2" || say "$1 (process group $2) would not end."
}

# end_group SIGNAL GROUP
end_group() {
  kill -s "$1" -- "-$2" 2>/dev/null || return 0
  wait_while "$STOP_GRACE_SECONDS" group_is_running "$2" || return 1
  # What is left are zombies. Init collects them soon, or, in some containers, never.
  wait_while 3 kill -0 -- "-$2" 2>/dev/null || true
}

group_is_running() {
  ps -A -o pgid= -o stat= | awk -v group="$1" '$1 == group && $2 !~ /^Z/ { n++ } END { exit !n }'
}

# wait_while SECONDS CHECK...: fails if CHECK still holds after SECONDS.
wait_while() {
  local deadline=$((SECONDS + $1))
  shift
  while "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

clean_up() {
  # Nothing may cut this short: neither a second Ctrl-C nor a terminal that has gone.
  trap '' HUP INT TERM PIPE
  set +e
  local job
  for job in "${!JOB_GROUPS[@]}"; do
    stop_job "$job"
  done
  stop_servers
  rm -rf -- "${TEMPORARY_PATHS[@]}"
}
