#include "metrics/endpoint.h"

#include "base/fault.h"
#include "rpc/address.h"

#include <microhttpd.h>
#include <string.h>

enum { MOST_CONNECTIONS = 16, IDLE_SECONDS = 10 };

typedef struct {
    MetricsSource source;
    void *context;
} Endpoint;

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version G_GNUC_UNUSED,
                              const char *body G_GNUC_UNUSED, size_t *body_size G_GNUC_UNUSED,
                              void **state G_GNUC_UNUSED)
{
    const Endpoint *endpoint = context;
    g_autoptr(Arena) arena = arena_new();
    bool is_scrape = g_str_equal(method, "GET") && g_str_equal(path, "/metrics");
    const char *text =
        is_scrape ? endpoint->source(endpoint->context, arena) : "Try GET /metrics\n";
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    MHD_add_response_header(response, "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    enum MHD_Result queued =
        MHD_queue_response(connection, is_scrape ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND, response);
    MHD_destroy_response(response);
    return queued;
}

int metrics_serve(Arena *arena, const char *address, MetricsSource source, void *context,
                  GError **error)
{
    const struct addrinfo *found = rpc_address_resolve(arena, address, error);
    if (!found)
        return 0;

    Endpoint *endpoint = ARENA_NEW(arena, Endpoint, 1);
    *endpoint = (Endpoint){source, context};
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | (found->ai_family == AF_INET6 ? MHD_USE_IPv6 : 0), 0, NULL,
        NULL, answer, endpoint, MHD_OPTION_SOCK_ADDR, found->ai_addr, MHD_OPTION_CONNECTION_LIMIT,
        MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (!arena_adopt(arena, daemon, (GDestroyNotify)MHD_stop_daemon))
        return FAULT(error, FAULT_UNAVAILABLE, "cannot listen on %s", address);
    return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}
