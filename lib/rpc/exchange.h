/* The server's side of one call. exchange.c also implements the functions of handler.h. Private to
 * this folder. */
#pragma once

#include "rpc/call.h"
#include "rpc/server_state.h"

typedef struct {
    RpcExchange public; /* first, so that the two convert */
    ServerState *server;
    Call call;
    grpc_call_details details;
    grpc_metadata_array headers;
    int cancelled;
    bool idle; /* it waits for a request, and has no response to send */
} Exchange;

/* An exchange for the server to fill with its next call. */
Exchange *exchange_new(ServerState *server);
void exchange_free(Exchange *exchange);

/* Finds the method, runs it and sends the status. */
void exchange_serve(Exchange *exchange);
