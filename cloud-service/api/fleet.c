/* The calls with which hosts take work: Heartbeat, ClaimTask, StartTask and RenewLease. */
#include "api/handlers.h"
#include "base/fault.h"
#include "message/message.h"
#include "store/claim.h"
#include "store/hosts.h"
#include "store/leases.h"
#include "store/task_flows.h"

enum { LONGEST_CLAIM_WAIT_MS = 60000 };

static bool check_device(const Pb__Device *device, GError **error)
{
    if (!device)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "device is required");
    if (!protobuf_c_enum_descriptor_get_value(&pb__platform__descriptor, device->platform))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "device.platform has a value that this version does not know");
    if (event_check_id(device->name, error) &&
        event_check_labels(device->labels, device->n_labels, error))
        return true;
    g_prefix_error(error, "device.name and device.labels ");
    return false;
}

void *api_heartbeat(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__Host *host = ((const Pb__HeartbeatRequest *)message)->host;
    if (!host || protobuf_c_message_get_packed_size(&host->base) > EVENT_SMALL_LIMIT)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "host is required, and may take %d bytes",
                          EVENT_SMALL_LIMIT);
    if (!store_put_host(call_store(exchange), call_viewer(exchange), host, error))
        return NULL;
    return message_new(exchange->arena, &pb__heartbeat_response__descriptor);
}

/* A project's devices of one kind suit the same tasks. */
static const char *kind_of(Arena *arena, const char *project, const Pb__Device *device)
{
    GString *kind = arena_string(arena);
    g_string_printf(kind, "%s %d %d", project, device->platform, device->applies_options);
    for (size_t i = 0; i < device->n_labels; i++)
        g_string_append_printf(kind, " %s", device->labels[i]);
    return kind->str;
}

/* Leaves the response's task NULL if none came in time. A claim blocks its task, so it is short. */
static bool await_task(Pb__ClaimTaskResponse *response, RpcExchange *exchange,
                       const Pb__Device *device, Deadline until, GError **error)
{
    Store *store = call_store(exchange);
    gint64 claim_ms = call_api(exchange)->config.lease_ms / 3;
    g_autoptr(SqlListener) listener = sql_listener_new(store->notifier, STORE_TOPIC_QUEUE);
    response->claim_id = arena_adopt(exchange->arena, g_uuid_string_random(), g_free);
    for (;;) {
        response->task = store_claim_task(store, call_viewer(exchange), exchange->arena, device,
                                          response->claim_id, claim_ms, error);
        if (*error)
            return false;
        if (response->task)
            return store_read_task_flow(&response->flow, store, exchange->arena, response->task,
                                        error);
        if (deadline_left_ms(until) == 0)
            return true;
        if (!call_wait(exchange, listener, until, error))
            return false;
    }
}

void *api_claim_task(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__ClaimTaskRequest *request = message;
    if (!check_device(request->device, error))
        return NULL;
    Pb__ClaimTaskResponse *response =
        message_new(exchange->arena, &pb__claim_task_response__descriptor);
    Deadline until = deadline_within(DEADLINE_NEVER, MIN(request->wait_ms, LONGEST_CLAIM_WAIT_MS));
    ClaimGate *gate = call_api(exchange)->claim_gate;
    const char *kind = kind_of(exchange->arena, call_viewer(exchange).project, request->device);
    while (!claim_gate_enter(gate, kind, deadline_within(until, CALL_SLICE_MS))) {
        if (!call_check(exchange, error))
            return NULL;
        if (deadline_left_ms(until) == 0)
            return response;
    }
    bool answered = call_check(exchange, error) &&
                    await_task(response, exchange, request->device, until, error);
    claim_gate_leave(gate, kind);
    return answered ? response : NULL;
}

void *api_start_task(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__StartTaskRequest *request = message;
    Pb__StartTaskResponse *response =
        message_new(exchange->arena, &pb__start_task_response__descriptor);
    response->lease_ms = (guint32)call_api(exchange)->config.lease_ms;
    if (!event_check_id_field("task_id", request->task_id, error))
        return NULL;
    if (!store_start_task(call_store(exchange), call_viewer(exchange), request->task_id,
                          request->claim_id, response->lease_ms, error))
        return NULL;
    return response;
}

void *api_renew_lease(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__RenewLeaseRequest *request = message;
    const char *task_id = request->task_id;
    if (!event_check_id_field("task_id", task_id, error))
        return NULL;
    Store *store = call_store(exchange);
    gint64 lease_ms = call_api(exchange)->config.lease_ms;
    Deadline until = deadline_within(DEADLINE_NEVER, MIN(request->wait_ms, lease_ms / 6));
    g_autoptr(SqlListener) listener = sql_listener_new(
        store->notifier, arena_printf(exchange->arena, STORE_TOPIC_CANCEL, task_id));
    bool is_cancelled = false;
    do {
        if (!store_renew_lease(&is_cancelled, store, call_viewer(exchange), task_id, lease_ms,
                               error))
            return NULL;
        if (!is_cancelled && !call_wait(exchange, listener, until, error))
            return NULL;
    } while (!is_cancelled && deadline_left_ms(until) > 0);

    Pb__RenewLeaseResponse *response =
        message_new(exchange->arena, &pb__renew_lease_response__descriptor);
    response->lease_ms = (guint32)lease_ms;
    response->cancel_requested = is_cancelled;
    return response;
}
