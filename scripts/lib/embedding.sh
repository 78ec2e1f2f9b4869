# shellcheck shell=bash
# A real embedding model, and what serves it.

# The sentence-transformers model (Apache-2.0), converted to ONNX: 90 MB, and quick on one core.
EMBEDDING_MODEL=Xenova/all-MiniLM-L6-v2

# Everything that scripts/local-embeddings runs. Sets EMBEDDING_COMMAND, which takes --port.
need_local_embeddings() {
  local dir=$CACHE_DIR/models/embedding python=$CACHE_DIR/python/embedding/bin/python
  need_commands curl jq ps
  # In a subshell, to leave the caller's python3 as it is.
  (need_python_packages embedding "$ROOT/scripts/embedding/requirements.txt") || exit
  install_once "$dir" "$EMBEDDING_MODEL" download_embedding_model "$python" "$dir" ||
    die 3 "$EMBEDDING_MODEL could not be downloaded from huggingface.co. Check the network."
  # shellcheck disable=SC2034 # It is for the caller.
  EMBEDDING_COMMAND=(
    env ORT_DISABLE_TELEMETRY=1 # Otherwise ONNX Runtime reports its use to its makers.
    "$python" -B "$ROOT/scripts/embedding/serve.py" "$dir" --name "${EMBEDDING_MODEL#*/}"
  )
}

# download_embedding_model PYTHON DIR
download_embedding_model() {
  say "Downloading 90 MB from Hugging Face: $EMBEDDING_MODEL"
  "$1" -c 'import sys, huggingface_hub as hub
for file in "tokenizer.json", "onnx/model.onnx":
    hub.hf_hub_download(sys.argv[1], file, local_dir=sys.argv[2])' "$EMBEDDING_MODEL" "$2"
}
