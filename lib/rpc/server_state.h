/* What a server shares with its calls. Private to this folder. */
#pragma once

#include "base/monitor.h"
#include "rpc/handler.h"

#define RPC_STOPPING "the service is stopping"

typedef struct {
    RpcService service;
    /* The service's own table first. The others need no token, and their context is this struct. */
    const RpcMethod *method_tables[3];

    Monitor monitor; /* guards what follows, and each exchange's `idle` */
    GHashTable *exchanges;
    GHashTable *open_streams; /* a count for each method that needs no token */
    guint releasing;          /* the calls that have left `exchanges`, and are being freed */
    bool stopping;
} ServerState;

/* NULL if the server has no such method. Sets `*is_open` if it needs no token. */
const RpcMethod *server_state_find_method(const ServerState *state, const char *path,
                                          bool *is_open);

/* The full names of all services, each once. */
GPtrArray *server_state_service_names(const ServerState *state, Arena *arena);

bool server_state_is_stopping(ServerState *state);
