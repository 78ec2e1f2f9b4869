/* What the client and the server share of gRPC's C core. Private to this folder. */
#pragma once

#include "base/deadline.h"

#include <grpc/grpc.h>
#if __has_include(<grpc/credentials.h>) /* where later versions make credentials */
#include <grpc/credentials.h>
#endif

enum {
    RPC_MAX_MESSAGE_BYTES = 32 << 20,
    /* Both sides ping at this rate, and give the peer as long again to answer. */
    RPC_KEEPALIVE_MS = 10000,
};

/* The trailer that carries an error's reason code. */
#define RPC_REASON_TRAILER "whytap-reason"

#define RPC_INT_ARG(name, number)                                                  \
    {                                                                              \
        .type = GRPC_ARG_INTEGER, .key = (char *)(name), .value.integer = (number) \
    }

/* Keepalive works only if both sides have these. Decompression is left to rpc_inflate. */
#define RPC_SHARED_ARGS                                                      \
    RPC_INT_ARG(GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, RPC_MAX_MESSAGE_BYTES), \
        RPC_INT_ARG(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0),           \
        RPC_INT_ARG(GRPC_ARG_KEEPALIVE_TIME_MS, RPC_KEEPALIVE_MS),           \
        RPC_INT_ARG(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, RPC_KEEPALIVE_MS),        \
        RPC_INT_ARG(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0)

/* These nest. */
void rpc_core_start(void);
void rpc_core_stop(void);

/* `milliseconds` from now, on gRPC's clock; G_MAXINT and more is never. */
gpr_timespec rpc_core_time(gint64 milliseconds);

/* A copy of the slice's bytes, followed by a NUL. Free it with g_free. */
char *rpc_core_string(grpc_slice slice);

/* A copy of the value of the first entry called `key`, or NULL. Free it with g_free. */
char *rpc_core_metadata(const grpc_metadata_array *metadata, const char *key);
