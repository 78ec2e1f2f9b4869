/* A gRPC server whose handlers are plain blocking functions, each call on a thread of its own.
 * Besides the methods that it is given, it serves health and reflection, to anyone. */
#pragma once

#include "rpc/handler.h"
#include "rpc/security.h"

typedef struct RpcServer RpcServer;

/* Binds to the address, whose port may be 0, and serves. Fails with UNAVAILABLE. */
RpcServer *rpc_server_start(const RpcEndpoint *endpoint, const RpcService *service, GError **error);

int rpc_server_port(const RpcServer *server);

/* Takes no more calls, ends with UNAVAILABLE the streams that wait for a message, and gives other
 * calls `grace_ms` to finish before it cancels them. Frees the server once every handler has
 * returned. */
void rpc_server_stop(RpcServer *server, gint64 grace_ms);
