# shellcheck shell=bash
# How the quickstart shows what was stored: with grpcurl, and in the Console.

# The Console's address, while it serves.
CONSOLE=''

# grpcurl_command METHOD TASK_ID: a command that asks TaskService about the task. grpcurl takes the
# token from its environment, because arguments are there for every user of the computer to see.
# shellcheck disable=SC2016
grpcurl_command() {
  local header='authorization: Bearer ${WHYTAP_TOKEN}'
  printf 'WHYTAP_TOKEN=$(cat %s) \\\n  %s \\\n  %s\n' "$(quoted "$DIR/tokens/reader")" \
    "$(quoted "$(type -P grpcurl)" -plaintext -expand-headers -H "$header")" \
    "$(quoted -d "{\"task_id\": \"$2\"}" "$CLOUD" "whytap.v1.TaskService/$1")"
}

# ask_cloud METHOD TASK_ID: runs the very command that is printed for the user.
ask_cloud() {
  bash -c "$(grpcurl_command "$@")"
}

# show_cause TASK_ID: prints the end of the log that most likely says why the task could not go on.
show_cause() {
  local log=$DIR/cloud-service.log
  case $(ask_cloud GetTask "$1" 2>/dev/null | jq -r .task.summary) in
    *Appium*) log=$DIR/device/appium.log ;;
  esac
  log_tail "$log" >&2
}

# print_decisions TASK_ID: fails if there are none.
print_decisions() {
  local decisions
  decisions=$(ask_cloud ListDecisions "$1") || return
  jq --exit-status '.decisions | length > 0' <<<"$decisions" >/dev/null || return
  say "== The decisions that cloud-service stored, read with grpcurl"
  jq --raw-output --from-file "$ROOT/scripts/lib/quickstart/decisions.jq" <<<"$decisions"
}

# print_verdict TASK_ID AGENT_STATUS
print_verdict() {
  local verified source
  verified=$(ask_cloud GetTask "$1" | jq -r .task.verified)
  source=$(ask_cloud ListDecisions "$1" | jq -r '.decisions[-1].source')
  case $2/$verified/$source in
    0/*/SOURCE_SKILL) echo "The task succeeded, by a replay of what an earlier run learned." ;;
    0/true/*) echo "The task succeeded. The host verified that on the screen, with --until." ;;
    0/*) echo "The task succeeded. That is the model's own claim: nothing else checked the page." ;;
    1/*) echo "The task failed. Its decisions are stored all the same." ;;
    *) echo "The task was cut short by the error above. The decisions until then are stored." ;;
  esac
}

# console_command TASK_ID: serves the Console, and prints a link that signs in once and opens the task.
console_command() {
  quoted env WHYTAP_CONSOLE_LINK_TOKEN_FILE="$DIR/tokens/operator" \
    "$BIN/cloud-console" --listen 127.0.0.1:0 --cloud "$CLOUD" --link-to "/tasks/$1"
}

# start_console TASK_ID: the link goes to a file of its own, and so is in no log.
start_console() {
  local file=$DIR/link link
  : >"$file"
  remove_on_exit "$file"
  start_server cloud-console "$DIR/cloud-console.log" \
    bash -c "exec $(console_command "$1") >$(quoted "$file")"
  await_server 60 test -s "$file"
  link=$(<"$file")
  rm "$file"
  CONSOLE=$(grep -oE '^http://[^/]+' <<<"$link")
  cat <<EOF

See each step in the Console. This link signs you in, once; after that, use the token in
$DIR/tokens/operator.

  $link

EOF
}

# serve_console TASK_ID STATUS: ends the script with STATUS, on Ctrl-C.
serve_console() {
  cat <<EOF

To read the decisions with grpcurl, prompts and all:

$(grpcurl_command ListDecisions "$1")

The Console serves until Ctrl-C. Sign in with the link further up, and this task is at

  $CONSOLE/tasks/$1
EOF
  # shellcheck disable=SC2064 # The status is known now.
  trap "exit $2" INT TERM
  serve_until_stopped
}

# print_next_steps TASK_ID
print_next_steps() {
  cat <<EOF

Everything has been stopped. To start the service again and read the decisions, prompts and all:

$(quoted "$BIN/cloud-service" serve --listen "$CLOUD" --database "$DIR/whytap.db") &
sleep 2
$(grpcurl_command ListDecisions "$1")

To see them in the Console, which prints a link that signs you in once, and serves until Ctrl-C:

$(console_command "$1")

Then stop the service with: kill \$!
EOF
}
