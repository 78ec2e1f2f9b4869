# shellcheck shell=bash
# The servers of the quickstart.

PROVIDER_SETTINGS=(ANTHROPIC_API_KEY{,_FILE} OPENAI_API_KEY{,_FILE} OPENAI_BASE_URL{,_FILE})
SERVICE_SETTINGS=("${PROVIDER_SETTINGS[@]}" ANTHROPIC_BASE_URL{,_FILE} AI_EMBEDDING_API_KEY{,_FILE}
  ANTHROPIC_AUTH_TOKEN{,_FILE} {ANTHROPIC,OPENAI}_CUSTOM_HEADERS{,_FILE})

# The service's address, once it has started.
CLOUD=127.0.0.1:0

user_has_a_provider() {
  local setting
  for setting in "${PROVIDER_SETTINGS[@]}"; do
    [[ -z ${!setting:-} ]] || return 0
  done
  return 1
}

# After this, only cloud-service gets the keys.
withhold_keys() {
  export -n "${SERVICE_SETTINGS[@]}"
}

start_local_model() {
  local ready=$DIR/model/model.json file
  file=$(<"$DIR/model-file")
  say "== Starting the local model, $(basename -- "$file" .gguf)"
  start_server scripts/local-model "$DIR/local-model.log" \
    env WHYTAP_LOCAL_MODEL="$file" "$ROOT/scripts/local-model" "$DIR/model"
  await_server 360 test -f "$ready"

  unset AI_PLANNER_THINKING_BUDGET_TOKENS
  # shellcheck disable=SC2034 # run_cloud_service exports it.
  OPENAI_BASE_URL=$(jq -r .base_url "$ready")
  AI_PLANNER_MODEL=$(jq -r .model "$ready")
  : "${AI_PLANNER_MAX_TOKENS:=$(jq -r .max_tokens "$ready")}" "${AI_PLANNER_PROMPT:=compact}"
  # The fallback gets no further with more steps.
  [[ $AI_PLANNER_MODEL != SmolLM2* ]] || : "${WHYTAP_MAX_STEPS:=4}"
  : "${AI_PLANNER_TIMEOUT_SECONDS:=900}" "${WHYTAP_MAX_STEPS:=8}"
  export AI_PLANNER_PROVIDER=openai AI_PLANNER_MODEL AI_PLANNER_PROMPT
  export AI_PLANNER_MAX_TOKENS AI_PLANNER_TIMEOUT_SECONDS
}

start_embeddings() {
  say "== Starting the embedding model, ${EMBEDDING_MODEL#*/}"
  local ready=$DIR/embeddings/embeddings.json log=$DIR/local-embeddings.log
  start_server scripts/local-embeddings "$log" "$ROOT/scripts/local-embeddings" "$DIR/embeddings"
  if ! (await_server 180 test -f "$ready"); then
    stop_newest_server
    return 1
  fi
  AI_EMBEDDING_BASE_URL=$(jq -r .base_url "$ready")
  AI_EMBEDDING_MODEL=$(jq -r .model "$ready")
  export AI_EMBEDDING_BASE_URL AI_EMBEDDING_MODEL
}

# issue_token ROLE: replaces the token of the last run, if there was one.
issue_token() {
  local name=quickstart-$1 database=(--database "$DIR/whytap.db")
  "$BIN/cloud-service" token revoke "$name" "${database[@]}" &>/dev/null || true
  "$BIN/cloud-service" token create "${database[@]}" --role "$1" --name "$name" >"$DIR/tokens/$1"
}

run_cloud_service() {
  export "${SERVICE_SETTINGS[@]}"
  exec "$BIN/cloud-service" serve --listen "$CLOUD" --database "$DIR/whytap.db"
}

# The same, for as long as no model is needed.
run_cloud_service_without_model() {
  unset "${SERVICE_SETTINGS[@]}" "${!AI_@}"
  run_cloud_service
}

# start_cloud FUNCTION: one of those two. It takes the place and address of one that is running.
start_cloud() {
  stop_server cloud-service
  start_server cloud-service "$DIR/cloud-service.log" "$1"
  await_server 60 read_cloud_address
}

read_cloud_address() {
  local announcement='listening on (127\.0\.0\.1:[0-9]+)'
  [[ $(<"$DIR/cloud-service.log") =~ $announcement ]] && CLOUD=${BASH_REMATCH[1]}
}

start_device() {
  start_server scripts/demo-device "$DIR/demo-device.log" "$ROOT/scripts/demo-device" "$DIR/device"
  await_server 180 test -f "$DIR/device/device.json"
}

# run_agent TASK_ID ARGUMENT...: runs host-agent on the demo device's phone app.
run_agent() {
  local device=$DIR/device/device.json
  run_stoppably host-agent env -u WHYTAP_TOKEN \
    WHYTAP_TOKEN_FILE="$DIR/tokens/host" AI_PLANNER_TRANSPORT=cloud \
    "$BIN/host-agent" "${@:2}" --task-id "$1" --cloud "$CLOUD" --state-dir "$DIR/host" \
    --appium "$(jq -r .appium "$device")" --capabilities "$(jq -r .capabilities "$device")" \
    --app "$(jq -r .phone_app "$device")"
}
