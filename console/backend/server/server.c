#include "server/server.h"

#include "base/fault.h"
#include "rpc/address.h"
#include "server/assets.h"
#include "server/relay.h"
#include "server/reply.h"
#include "server/sign_in.h"

#include <errno.h>
#include <string.h>

/* Each connection has a thread, and its own connection to the cloud. The two descriptors of each
 * fit the usual limit of 1,024. */
enum { MOST_CONNECTIONS = 384, HEAD_BYTES = 128 << 10 };

static enum MHD_Result refuse(HttpExchange *exchange)
{
    return reply_text(exchange, exchange->route.status, exchange->route.reason);
}

static enum MHD_Result say_ok(HttpExchange *exchange)
{
    return reply_text(exchange, MHD_HTTP_OK, "SERVING");
}

static enum MHD_Result (*const handlers[])(HttpExchange *) = {
    [ROUTE_REFUSED] = refuse,
    [ROUTE_HEALTH] = say_ok,
    [ROUTE_ASSET] = assets_serve_file,
    [ROUTE_PAGE] = assets_serve_page,
    [ROUTE_SIGN_IN] = sign_in_with_token,
    [ROUTE_USE_LINK] = sign_in_with_link,
    [ROUTE_SIGN_OUT] = sign_out,
    [ROUTE_CALL] = relay_call,
};

static HttpExchange *begin_exchange(const ConsoleSetup *setup, struct MHD_Connection *connection,
                                    const char *method, const char *path)
{
    Arena *arena = arena_new();
    HttpExchange *exchange = ARENA_NEW(arena, HttpExchange, 1);
    *exchange = (HttpExchange){
        .arena = arena,
        .connection = connection,
        .setup = setup,
        .upstream =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context,
        .body = arena_string(arena),
    };
    RequestHead head = {
        .method = method,
        .path = arena_strdup(arena, path),
        .host = exchange_header(exchange, "Host"),
        .origin = exchange_header(exchange, "Origin"),
        .fetch_site = exchange_header(exchange, "Sec-Fetch-Site"),
        .content_type = exchange_header(exchange, "Content-Type"),
        .content_length = exchange_header(exchange, "Content-Length"),
    };
    exchange->route = route_request(&head, setup->hostnames);
    return exchange;
}

/* Called with the head, with each piece of the body, and once more at its end. */
static enum MHD_Result handle_request(void *setup, struct MHD_Connection *connection,
                                      const char *path, const char *method,
                                      const char *version G_GNUC_UNUSED, const char *piece,
                                      size_t *piece_size, void **state)
{
    HttpExchange *exchange = *state;
    if (!exchange) {
        *state = exchange = begin_exchange(setup, connection, method, path);
        return exchange->route.kind == ROUTE_REFUSED ? refuse(exchange) : MHD_YES;
    }
    if (*piece_size == 0)
        return handlers[exchange->route.kind](exchange);
    if (*piece_size > exchange->route.body_limit - exchange->body->len)
        return MHD_NO; /* It gave no length. No answer can be sent in mid-body, so hang up. */
    g_string_append_len(exchange->body, piece, (gssize)*piece_size);
    *piece_size = 0;
    return MHD_YES;
}

static void end_exchange(void *context G_GNUC_UNUSED,
                         struct MHD_Connection *connection G_GNUC_UNUSED, void **state,
                         enum MHD_RequestTerminationCode reason G_GNUC_UNUSED)
{
    const HttpExchange *exchange = g_steal_pointer(state);
    if (exchange)
        arena_free(exchange->arena);
}

static void track_connection(void *context G_GNUC_UNUSED,
                             struct MHD_Connection *connection G_GNUC_UNUSED, void **upstream,
                             enum MHD_ConnectionNotificationCode event)
{
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *upstream = g_new0(Upstream, 1);
    else
        upstream_free(*upstream);
}

int console_server_start(Arena *arena, const ConsoleSetup *setup, GError **error)
{
    const RpcEndpoint *listen = setup->listen;
    const struct addrinfo *found = rpc_address_resolve(arena, listen->address, error);
    if (!found)
        return 0;
    /* gRPC's core runs only while it has a client, and is slow to start. */
    arena_adopt(arena, rpc_client_new(setup->cloud, NULL), (GDestroyNotify)rpc_client_free);

    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)listen->certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)listen->key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)"NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     (found->ai_family == AF_INET6 ? MHD_USE_DUAL_STACK : 0) |
                     (listen->uses_tls ? MHD_USE_TLS : 0);
    errno = 0;
    // clang-format off
    struct MHD_Daemon *daemon = MHD_start_daemon(flags, 0, NULL, NULL, handle_request, (void *)setup,
        MHD_OPTION_SOCK_ADDR, found->ai_addr,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEAD_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)EXCHANGE_IDLE_SECONDS,
        MHD_OPTION_NOTIFY_CONNECTION, track_connection, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, end_exchange, NULL,
        MHD_OPTION_ARRAY, listen->uses_tls ? tls : &tls[G_N_ELEMENTS(tls) - 1],
        MHD_OPTION_END);
    // clang-format on
    if (!daemon)
        return FAULT(error, FAULT_UNAVAILABLE, "cannot listen on %s: %s", listen->address,
                     errno ? g_strerror(errno) : "the certificate and its key cannot be used");
    arena_adopt(arena, daemon, (GDestroyNotify)MHD_stop_daemon);
    return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}
