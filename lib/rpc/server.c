#include "rpc/server.h"

#include "base/fault.h"
#include "rpc/exchange.h"
#include "rpc/health.h"
#include "rpc/reflection.h"

#include <grpc/grpc_security.h>

enum { LARGEST_READ_BYTES = 32 << 10 };

struct RpcServer {
    ServerState state;
    grpc_server *handle;
    grpc_completion_queue *arrivals;
    GThread *acceptor;
    int port;
};

static bool admit(ServerState *server, Exchange *exchange)
{
    MONITOR_HOLD(&server->monitor);
    if (g_hash_table_size(server->exchanges) >= RPC_MAX_CALLS)
        return false;
    g_hash_table_add(server->exchanges, exchange);
    return true;
}

/* From then on rpc_server_stop does not cancel the call, but still waits for it. */
static void begin_release(ServerState *server, Exchange *exchange)
{
    MONITOR_HOLD(&server->monitor);
    g_hash_table_remove(server->exchanges, exchange);
    server->releasing++;
}

/* Freeing a call can take long, since gRPC may do other work then, so no lock is held. */
static void release(ServerState *server, Exchange *exchange)
{
    begin_release(server, exchange);
    exchange_free(exchange);
    MONITOR_HOLD(&server->monitor);
    server->releasing--;
    monitor_notify(&server->monitor);
}

static void *serve(void *context)
{
    Exchange *exchange = context;
    exchange_serve(exchange);
    release(exchange->server, exchange);
    return NULL;
}

static bool start_thread(Exchange *exchange)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, exchange) != 0)
        return false;
    pthread_detach(thread);
    return true;
}

static void *accept_calls(void *context)
{
    RpcServer *server = context;
    for (;;) {
        Exchange *exchange = exchange_new(&server->state);
        grpc_server_request_call(server->handle, &exchange->call.handle, &exchange->details,
                                 &exchange->headers, exchange->call.queue, server->arrivals,
                                 exchange);
        if (!grpc_completion_queue_next(server->arrivals, rpc_core_time(G_MAXINT), NULL).success) {
            exchange_free(exchange);
            return NULL;
        }
        if (!admit(&server->state, exchange) || !start_thread(exchange)) {
            rpc_cancel(&exchange->public, FAULT_UNAVAILABLE,
                       "the service has too many calls in progress (the limit is " G_STRINGIFY(
                           RPC_MAX_CALLS) "); try again");
            release(&server->state, exchange);
        }
    }
}

static void destroy(RpcServer *server)
{
    grpc_server_destroy(server->handle);
    grpc_completion_queue_destroy(server->arrivals);
    g_hash_table_unref(server->state.exchanges);
    g_hash_table_unref(server->state.open_streams);
    monitor_clear(&server->state.monitor);
    g_free(server);
    rpc_core_stop();
}

static grpc_server_credentials *credentials_for(const RpcEndpoint *endpoint)
{
    grpc_ssl_pem_key_cert_pair pair = {endpoint->key, endpoint->certificate};
    return endpoint->uses_tls ? grpc_ssl_server_credentials_create(NULL, &pair, 1, 0, NULL)
                              : grpc_insecure_server_credentials_create();
}

static grpc_server *create_handle(const RpcService *service)
{
    grpc_resource_quota *quota = grpc_resource_quota_create("whytap");
    if (service->buffer_bytes > 0)
        grpc_resource_quota_resize(quota, service->buffer_bytes);
    grpc_arg args[] = {
        RPC_SHARED_ARGS,
        RPC_INT_ARG(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1),
        RPC_INT_ARG(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, RPC_KEEPALIVE_MS / 2),
        RPC_INT_ARG(GRPC_ARG_ALLOW_REUSEPORT, 0), /* or a second server would share the port */
        /* Keeps each stream's window at 64 KiB. With the probe, gRPC widens it to megabytes, which
         * a client can fill while the handler reads nothing. */
        RPC_INT_ARG(GRPC_ARG_HTTP2_BDP_PROBE, 0),
        /* A connection keeps its read buffer, which would otherwise grow to 4 MiB. */
        RPC_INT_ARG(GRPC_ARG_TCP_MAX_READ_CHUNK_SIZE, LARGEST_READ_BYTES),
        {.type = GRPC_ARG_POINTER,
         .key = (char *)GRPC_ARG_RESOURCE_QUOTA,
         .value.pointer = {quota, grpc_resource_quota_arg_vtable()}},
    };
    grpc_server *handle = grpc_server_create(&(grpc_channel_args){G_N_ELEMENTS(args), args}, NULL);
    grpc_resource_quota_unref(quota);
    return handle;
}

RpcServer *rpc_server_start(const RpcEndpoint *endpoint, const RpcService *service, GError **error)
{
    rpc_core_start();
    RpcServer *server = g_new0(RpcServer, 1);
    server->state = (ServerState){
        .service = *service,
        .method_tables = {service->methods, rpc_health_methods, rpc_reflection_methods},
    };
    server->handle = create_handle(service);
    server->arrivals = grpc_completion_queue_create_for_next(NULL);
    server->state.exchanges = g_hash_table_new(NULL, NULL);
    server->state.open_streams = g_hash_table_new(NULL, NULL);
    monitor_init(&server->state.monitor);
    grpc_server_register_completion_queue(server->handle, server->arrivals, NULL);

    grpc_server_credentials *credentials = credentials_for(endpoint);
    server->port = grpc_server_add_http2_port(server->handle, endpoint->address, credentials);
    grpc_server_credentials_release(credentials);
    if (server->port == 0) {
        destroy(server);
        return FAULT_NULL(error, FAULT_UNAVAILABLE,
                          "cannot listen on %s: the port is taken, or the address is not this "
                          "machine's%s",
                          endpoint->address,
                          endpoint->uses_tls ? ", or the key is not the certificate's" : "");
    }
    grpc_server_start(server->handle);
    server->acceptor = g_thread_new("accept", accept_calls, server);
    return server;
}

int rpc_server_port(const RpcServer *server)
{
    return server->port;
}

static void end_idle_streams(RpcServer *server)
{
    MONITOR_HOLD(&server->state.monitor);
    server->state.stopping = true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->state.exchanges);
    for (void *exchange; g_hash_table_iter_next(&each, &exchange, NULL);) {
        if (((Exchange *)exchange)->idle)
            rpc_cancel(exchange, FAULT_UNAVAILABLE, RPC_STOPPING);
    }
}

static void await_handlers(RpcServer *server, Deadline deadline)
{
    MONITOR_HOLD(&server->state.monitor);
    while (g_hash_table_size(server->state.exchanges) + server->state.releasing > 0 &&
           monitor_wait(&server->state.monitor, deadline))
        ;
}

void rpc_server_stop(RpcServer *server, gint64 grace_ms)
{
    grpc_completion_queue *done = grpc_completion_queue_create_for_pluck(NULL);
    end_idle_streams(server);
    grpc_server_shutdown_and_notify(server->handle, done, server);
    g_thread_join(server->acceptor);
    await_handlers(server, deadline_within(DEADLINE_NEVER, grace_ms));

    /* This also drops the connections of clients that are slow to hang up. */
    grpc_server_cancel_all_calls(server->handle);
    await_handlers(server, DEADLINE_NEVER);
    grpc_completion_queue_pluck(done, server, rpc_core_time(G_MAXINT), NULL);
    grpc_completion_queue_destroy(done);
    destroy(server);
}
