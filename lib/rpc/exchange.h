/* The server's side of one call, and what it needs of the server. Private to this folder. */
#pragma once

#include "base/monitor.h"
#include "rpc/call.h"
#include "rpc/server.h"

struct RpcServer {
    RpcService service;
    grpc_server *handle;
    grpc_completion_queue *arrivals;
    GThread *acceptor;
    int port;

    Monitor monitor; /* guards what follows, and each exchange's `idle` */
    GHashTable *exchanges;
    GHashTable *open_streams; /* a count for each method that needs no token */
    bool stopping;
};

typedef struct {
    RpcExchange public; /* first, so that the two convert */
    RpcServer *server;
    Call call;
    grpc_call_details details;
    grpc_metadata_array headers;
    int cancelled;
    bool idle; /* it waits for a request, and owes the client nothing */
} Exchange;

/* An exchange for the server to fill with its next call. */
Exchange *exchange_new(RpcServer *server);
void exchange_free(Exchange *exchange);

/* Finds the method, runs it and sends the status. */
void exchange_serve(Exchange *exchange);

#define RPC_STOPPING "the service is stopping"

/* The methods that need no token. Their context is the RpcServer. */
extern const RpcMethod rpc_health_methods[];
extern const RpcMethod rpc_reflection_methods[];

/* The full names of all services, each once. */
GPtrArray *rpc_server_services(const RpcServer *server, Arena *arena);

/* NULL if the server has no such method. */
const RpcMethod *rpc_server_find(const RpcServer *server, const char *path, bool *is_open);

bool rpc_server_is_stopping(RpcServer *server);
