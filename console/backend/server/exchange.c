#include "server/exchange.h"

#include <poll.h>

const char *exchange_header(const HttpExchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

RpcClient *exchange_cloud(const HttpExchange *exchange, const char *token)
{
    Upstream *upstream = exchange->upstream;
    if (g_strcmp0(upstream->token, token) != 0) {
        rpc_client_free(upstream->client);
        g_free(upstream->token);
        *upstream = (Upstream){rpc_client_new(exchange->setup->cloud, token), g_strdup(token)};
    }
    return upstream->client;
}

void upstream_free(Upstream *upstream)
{
    rpc_client_free(upstream->client);
    g_free(upstream->token);
    g_free(upstream);
}

static bool has_disconnected(void *context)
{
    const HttpExchange *exchange = context;
    struct pollfd peer = {
        .fd = MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                  ->connect_fd,
        .events = POLLRDHUP,
    };
    return poll(&peer, 1, 0) > 0;
}

Deadline exchange_deadline(HttpExchange *exchange)
{
    return (Deadline){.at = G_MAXINT64, .cancelled = has_disconnected, .context = exchange};
}
