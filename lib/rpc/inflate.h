/* Decompression with a size limit, which gRPC's own does not have. Private to this
 * folder. */
#pragma once

#include "base/arena.h"

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

/* Replaces gzip or deflate `bytes` with their decompressed content. Fails with
 * RESOURCE_EXHAUSTED beyond RPC_MAX_MESSAGE_BYTES, and with INVALID_ARGUMENT if they are damaged.
 */
bool rpc_inflate(ProtobufCBinaryData *bytes, Arena *arena, GError **error);
