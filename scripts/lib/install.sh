# shellcheck shell=bash
# What every script sources: $ROOT, messages, and one need_* function for each thing that may have
# to be installed. A need_* function is quick when there is nothing to do, and ends the script with
# the cause and the fix when it cannot do its job.

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)

# shellcheck source-path=SCRIPTDIR
{
  source "$ROOT/scripts/lib/messages.sh"
  source "$ROOT/scripts/lib/cache.sh"
  source "$ROOT/scripts/lib/apt.sh"
  source "$ROOT/scripts/lib/python.sh"
  source "$ROOT/scripts/lib/conda.sh"
  source "$ROOT/scripts/lib/node.sh"
  source "$ROOT/scripts/lib/browser.sh"
  source "$ROOT/scripts/lib/llama.sh"
  source "$ROOT/scripts/lib/model.sh"
  source "$ROOT/scripts/lib/testing.sh"
  source "$ROOT/scripts/lib/deploy.sh"
  source "$ROOT/scripts/lib/console.sh"
  source "$ROOT/scripts/lib/embedding.sh"
  source "$ROOT/scripts/lib/fuzz.sh"
  source "$ROOT/scripts/lib/phoenix.sh"
  source "$ROOT/scripts/lib/apps.sh"
}

need_build_packages() {
  need_packages build-essential cmake ninja-build pkg-config \
    libgrpc-dev libprotobuf-c-dev protobuf-c-compiler protobuf-compiler libprotobuf-dev \
    libglib2.0-dev libjansson-dev libexpat1-dev libcurl4-openssl-dev \
    libpq-dev libsqlite3-dev libsodium-dev libpng-dev libwebp-dev libmicrohttpd-dev \
    libssl-dev libyaml-dev zlib1g-dev
}

need_grpcurl() {
  have grpcurl || need_conda_package grpcurl "grpcurl >=1.9,<2"
}

# Everything that scripts/demo-device runs.
need_demo_device() {
  need_commands curl jq ps
  need_python
  need_browser
  need_npm_packages "$ROOT/scripts/device"
}
