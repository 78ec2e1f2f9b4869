#include "rpc/exchange.h"

#include "base/fault.h"
#include "base/text.h"

#include <string.h>

/* A status message travels as a header, percent-encoded, and clients take 8 KiB of headers. */
enum { MAX_STATUS_BYTES = 2000 };

Exchange *exchange_new(ServerState *server)
{
    Exchange *exchange = g_new0(Exchange, 1);
    exchange->public.arena = arena_new();
    exchange->server = server;
    call_init(&exchange->call);
    grpc_call_details_init(&exchange->details);
    return exchange;
}

void exchange_free(Exchange *exchange)
{
    arena_free(exchange->public.arena); /* first, since rpc_cancel is allowed until then */
    grpc_metadata_array_destroy(&exchange->headers);
    grpc_call_details_destroy(&exchange->details);
    call_clear(&exchange->call);
    g_free(exchange);
}

void rpc_cancel(RpcExchange *exchange, Fault code, const char *reason)
{
    grpc_call_cancel_with_status(((Exchange *)exchange)->call.handle, (grpc_status_code)code,
                                 reason, NULL);
}

/* The deadline for a wait on the client. */
static Deadline stall_deadline(const Exchange *exchange)
{
    gint64 stall_ms = exchange->server->service.stall_ms;
    return stall_ms > 0 ? deadline_within(DEADLINE_NEVER, stall_ms) : DEADLINE_NEVER;
}

static bool set_idle(Exchange *exchange, bool idle)
{
    MONITOR_HOLD(&exchange->server->monitor);
    exchange->idle = idle;
    return !exchange->server->stopping;
}

bool rpc_await_request(RpcExchange *exchange, GError **error)
{
    Call *call = &((Exchange *)exchange)->call;
    if (!set_idle((Exchange *)exchange, !call_is_readable(call, 0)))
        return FAULT(error, FAULT_UNAVAILABLE, RPC_STOPPING);
    call_await(call, &call->receiving, DEADLINE_NEVER, NULL);
    set_idle((Exchange *)exchange, false);
    return true;
}

void *rpc_receive(RpcExchange *exchange, Arena *arena, GError **error)
{
    Call *call = &((Exchange *)exchange)->call;
    if (!exchange->method->stream)
        return call_receive(call, arena, exchange->method->request_type,
                            stall_deadline((Exchange *)exchange), error);
    if (!rpc_await_request(exchange, error))
        return NULL;
    return call_receive(call, arena, exchange->method->request_type, DEADLINE_NEVER, error);
}

void *rpc_receive_only_request(RpcExchange *exchange, GError **error)
{
    void *request = rpc_receive(exchange, exchange->arena, error);
    if (!request && !*error)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "the call has no request");
    return request;
}

bool rpc_check_stopping(RpcExchange *exchange, GError **error)
{
    if (server_state_is_stopping(((Exchange *)exchange)->server))
        return FAULT(error, FAULT_UNAVAILABLE, RPC_STOPPING);
    return true;
}

bool rpc_poll_request(RpcExchange *exchange, gint64 wait_ms)
{
    return call_is_readable(&((Exchange *)exchange)->call, wait_ms);
}

size_t rpc_request_size(RpcExchange *exchange)
{
    return call_incoming_size(&((Exchange *)exchange)->call);
}

/* gRPC itself fails the operations of a call that is cancelled or out of time. */
bool rpc_send_packed(RpcExchange *exchange, GBytes *response, GError **error)
{
    return call_send(&((Exchange *)exchange)->call, response, NULL,
                     stall_deadline((Exchange *)exchange), error);
}

GBytes *rpc_pack(const ProtobufCMessage *response)
{
    return call_pack(response);
}

bool rpc_send(RpcExchange *exchange, const ProtobufCMessage *response, GError **error)
{
    g_autoptr(GBytes) packed = call_pack(response);
    return rpc_send_packed(exchange, packed, error);
}

static const char *bearer_token(Arena *arena, const grpc_metadata_array *headers)
{
    for (size_t i = 0; i < headers->count; i++) {
        if (grpc_slice_str_cmp(headers->metadata[i].key, "authorization") != 0)
            continue;
        char *value = arena_adopt(arena, rpc_core_string(headers->metadata[i].value), g_free);
        if (g_ascii_strncasecmp(value, "Bearer ", strlen("Bearer ")) == 0)
            return g_strstrip(value + strlen("Bearer "));
    }
    return NULL;
}

static bool client_is_gone(void *context)
{
    Call *call = context;
    return call_poll(call, &call->ending);
}

static Deadline client_deadline(Exchange *exchange)
{
    Deadline deadline = {G_MAXINT64, client_is_gone, &exchange->call};
    gpr_timespec at = gpr_convert_clock_type(exchange->details.deadline, GPR_CLOCK_MONOTONIC);
    gint32 left_ms = gpr_time_to_millis(gpr_time_sub(at, gpr_now(GPR_CLOCK_MONOTONIC)));
    return left_ms < G_MAXINT32 ? deadline_within(deadline, left_ms) : deadline;
}

static int count_open_streams(const Exchange *exchange, int change)
{
    ServerState *server = exchange->server;
    void *method = (void *)exchange->public.method;
    MONITOR_HOLD(&server->monitor);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(server->open_streams, method)) + change;
    g_hash_table_insert(server->open_streams, method, GINT_TO_POINTER(count));
    return count;
}

/* Anyone may open these, so they must not be able to take every thread. */
static bool run_open_stream(Exchange *exchange, GError **error)
{
    if (count_open_streams(exchange, 1) > RPC_MAX_OPEN_STREAMS) {
        count_open_streams(exchange, -1);
        return FAULT(error, FAULT_RESOURCE_EXHAUSTED,
                     "the limit of %d streams of this method is reached", RPC_MAX_OPEN_STREAMS);
    }
    bool served = exchange->public.method->stream(&exchange->public, error);
    count_open_streams(exchange, -1);
    return served;
}

static bool run_method(ProtobufCMessage **response, Exchange *exchange, GError **error)
{
    RpcExchange *public = &exchange->public;
    const RpcService *service = &exchange->server->service;
    g_autofree char *path = rpc_core_string(exchange->details.method);
    bool is_open = false;
    public->method = server_state_find_method(exchange->server, path, &is_open);
    if (!public->method)
        return FAULT(error, FAULT_UNIMPLEMENTED, "this service has no method %s", path);

    public->context = is_open ? exchange->server : service->context;
    public->token = bearer_token(public->arena, &exchange->headers);
    public->deadline = client_deadline(exchange);
    if (!is_open && !service->authorize(public, error))
        return false;
    if (public->method->stream)
        return is_open ? run_open_stream(exchange, error) : public->method->stream(public, error);

    const void *request = rpc_receive_only_request(public, error);
    if (!request)
        return false;
    *response = public->method->unary(public, request, error);
    return *response != NULL;
}

/* Sends the response, if there is one, and then the status. `error` is NULL for OK. */
static void send_status(Exchange *exchange, const ProtobufCMessage *response, const GError *error)
{
    Call *call = &exchange->call;
    Arena *arena = exchange->public.arena;
    const char *message = error ? text_mend(arena, error->message, strlen(error->message)) : "";
    grpc_slice details =
        grpc_slice_from_copied_string(text_shorten(arena, message, MAX_STATUS_BYTES, "…"));
    const char *reason = fault_reason(error);
    grpc_metadata trailer = {.key = grpc_slice_from_static_string(RPC_REASON_TRAILER),
                             .value = grpc_slice_from_copied_string(reason ? reason : "")};
    grpc_op status = {
        .op = GRPC_OP_SEND_STATUS_FROM_SERVER,
        .data.send_status_from_server = {.status = error ? error->code : GRPC_STATUS_OK,
                                         .status_details = &details,
                                         .trailing_metadata = &trailer,
                                         .trailing_metadata_count = reason ? 1 : 0},
    };
    g_autoptr(GBytes) packed = call_pack(response);
    if (call_send(call, packed, &status, stall_deadline(exchange), NULL))
        call_await(call, &call->ending, stall_deadline(exchange), NULL);
    grpc_slice_unref(trailer.value);
    grpc_slice_unref(details);
}

void exchange_serve(Exchange *exchange)
{
    Call *call = &exchange->call;
    Arena *arena = exchange->public.arena;
    grpc_op ending = {.op = GRPC_OP_RECV_CLOSE_ON_SERVER,
                      .data.recv_close_on_server = {&exchange->cancelled}};
    call_start(call, &call->ending, &ending, 1);
    call->timeout_message =
        arena_printf(arena,
                     "the client has stalled for the limit of %g seconds; it must "
                     "send its request, and read each response, sooner",
                     (double)exchange->server->service.stall_ms / 1000);

    g_autoptr(GError) error = NULL;
    ProtobufCMessage *response = NULL;
    const RpcService *service = &exchange->server->service;
    gint64 start = g_get_monotonic_time();
    run_method(&response, exchange, &error);
    if (service->observe && exchange->public.context == service->context)
        service->observe(service->context, exchange->public.method, error,
                         (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    if (fault_is(error, FAULT_INTERNAL))
        g_warning("%s: %s", exchange->public.method->path, error->message);

    send_status(exchange, response, error);
}
