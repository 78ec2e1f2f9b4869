/* gRPC would inflate a compressed message to any size, so that is done here. Private to this
 * folder. */
#pragma once

#include "base/arena.h"

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

/* Replaces `bytes`, in the form of gzip or deflate, with what they stand for. Fails with
 * RESOURCE_EXHAUSTED beyond RPC_MAX_MESSAGE_BYTES, and with INVALID_ARGUMENT if they are damaged.
 */
bool rpc_inflate(ProtobufCBinaryData *bytes, Arena *arena, GError **error);
