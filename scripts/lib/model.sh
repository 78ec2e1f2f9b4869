# shellcheck shell=bash
# A model for llama.cpp's server.

# Apache-2.0, trained to call tools, quantized by its publisher, and small enough for a laptop.
DEFAULT_MODEL=Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf
FALLBACK_MODEL=HuggingFaceTB/SmolLM2-1.7B-Instruct

# Everything that scripts/local-model runs.
need_local_model() {
  need_model_file
  need_llama_server
}

# Exports WHYTAP_LOCAL_MODEL as the path of a GGUF file.
need_model_file() {
  local file
  need_commands curl jq ps
  need_python
  file=$(model_file "${WHYTAP_LOCAL_MODEL:-}") || exit
  export WHYTAP_LOCAL_MODEL=$file
}

# model_file SETTING: prints the path of the model that SETTING names, or of the default one.
model_file() {
  local repo='^[[:alnum:]][[:alnum:]._-]*/[[:alnum:]._-]+'
  if [[ -z $1 ]]; then
    default_model_file
  elif [[ -f $1 && $(head -c 4 -- "$1" | tr -d '\0') == GGUF ]]; then
    echo "$1"
  elif [[ $1 =~ $repo/.+\.gguf$ || ($1 =~ $repo$ && $1 != *.gguf) ]]; then
    fetch_model "$1" ||
      die 3 "the model that WHYTAP_LOCAL_MODEL names cannot be had. Check the name and the network."
  else
    die 2 "WHYTAP_LOCAL_MODEL is \"$1\", which names no model." \
      "Give the path of a GGUF file, or OWNER/REPO or OWNER/REPO/FILE.gguf on Hugging Face."
  fi
}

default_model_file() {
  fetch_model "$DEFAULT_MODEL" && return
  say "Falling back to $FALLBACK_MODEL, a smaller model that often misses its goal."
  fetch_model "$FALLBACK_MODEL" ||
    die 3 "no model could be downloaded from huggingface.co." \
      "Check the network, or set WHYTAP_LOCAL_MODEL to the path of a GGUF file."
}

fetch_model() {
  local status=0
  need_python_packages model "$ROOT/scripts/model/requirements.txt"
  python3 -B "$ROOT/scripts/model/fetch.py" "$1" --folder "$CACHE_DIR/models" || status=$?
  ((status != 130)) || exit 130 # Ctrl-C is no reason to try another model.
  return "$status"
}
