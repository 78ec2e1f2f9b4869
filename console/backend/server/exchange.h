/* One HTTP request while it is being answered. Private to this folder. */
#pragma once

#include "request/route.h"
#include "rpc/client.h"
#include "server/setup.h"

#include <microhttpd.h>

/* Each browser connection has one connection to the cloud, for the token that it used last. */
typedef struct {
    RpcClient *client;
    char *token;
} Upstream;

void upstream_free(Upstream *upstream);

typedef struct {
    Arena *arena; /* lives until the response has been sent */
    struct MHD_Connection *connection;
    const ConsoleSetup *setup;
    Upstream *upstream;
    Route route;
    GString *body;
} HttpExchange;

/* How long a connection may be idle. A wait for the cloud does not count. */
enum { EXCHANGE_IDLE_SECONDS = 30 };

/* NULL if the request has none. */
const char *exchange_header(const HttpExchange *exchange, const char *name);

/* The upstream's client, which calls the cloud with `token`. */
RpcClient *exchange_cloud(const HttpExchange *exchange, const char *token);

/* Never expires, and is cancelled when the browser disconnects or the Console stops. */
Deadline exchange_deadline(HttpExchange *exchange);
