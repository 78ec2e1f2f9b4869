/* The calls that change tasks and hosts: SubmitTask, CancelTask, DeleteTask and RemoveHost. */
#include "api/handlers.h"
#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "store/deletion.h"
#include "store/history.h"
#include "store/hosts.h"
#include "store/queue.h"
#include "store/waiting.h"

#include <string.h>

enum { LONGEST_APP = 8192 };

/* Also notes the flow in the options, so that only a host that runs flows is given the task. */
static bool check_options(Pb__SubmitTaskRequest *request, Arena *arena, GError **error)
{
    if (request->flow && !event_check_flow(request->flow, error))
        return false;
    if (!request->options)
        request->options = message_new(arena, &pb__task_options__descriptor);
    if (request->flow && request->options->n_until > 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a flow cannot take options.until, which would skip its own checks; leave it "
                     "out");
    request->options->flow_sha256 = "";
    if (request->flow) {
        const ProtobufCBinaryData bytes = message_pack(arena, &request->flow->base);
        request->options->flow_sha256 = arena_adopt(
            arena, g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes.data, bytes.len), g_free);
    }
    request->options = event_options_or_null(request->options);
    return event_check_options(request->options, error);
}

/* Also fills in the id, and trims the goal. */
static bool check_submission(Pb__SubmitTaskRequest *request, Arena *arena, GError **error)
{
    if (!*request->task_id)
        request->task_id = event_new_task_id(arena);
    if (!event_check_id_field("task_id", request->task_id, error))
        return false;
    request->goal = event_check_goal(arena, request->goal, error);
    if (!request->goal)
        return false;
    if (!event_check_labels(request->labels, request->n_labels, error)) {
        g_prefix_error(error, "labels ");
        return false;
    }
    if (!protobuf_c_enum_descriptor_get_value(&pb__platform__descriptor, request->platform))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "platform has a value that this version does not know");
    if (!timestamp_is_valid(request->start_by))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "start_by must be within the years 1 to 9999");
    if (strlen(request->app) > LONGEST_APP)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "app must be at most %d bytes", LONGEST_APP);
    return check_options(request, arena, error);
}

void *api_submit_task(RpcExchange *exchange, const void *message, GError **error)
{
    Pb__SubmitTaskRequest *request = message_copy(exchange->arena, message);
    Pb__SubmitTaskResponse *response =
        message_new(exchange->arena, &pb__submit_task_response__descriptor);
    if (!check_submission(request, exchange->arena, error))
        return NULL;
    response->task = store_submit_task(call_store(exchange), call_viewer(exchange), exchange->arena,
                                       request, error);
    if (!response->task)
        return NULL;
    /* The task is queued, so the call succeeds even if this cannot be read. */
    store_explain_waiting(call_store(exchange), call_viewer(exchange), exchange->arena,
                          &response->task, 1, NULL);
    return response;
}

void *api_cancel_task(RpcExchange *exchange, const void *message, GError **error)
{
    const char *task_id = ((const Pb__CancelTaskRequest *)message)->task_id;
    Pb__CancelTaskResponse *response =
        message_new(exchange->arena, &pb__cancel_task_response__descriptor);
    if (!event_check_id_field("task_id", task_id, error))
        return NULL;
    if (!store_cancel_task(call_store(exchange), call_viewer(exchange), task_id, error))
        return NULL;
    response->task = store_get_task(call_store(exchange), call_viewer(exchange), exchange->arena,
                                    task_id, error);
    return response->task ? response : NULL;
}

void *api_delete_task(RpcExchange *exchange, const void *message, GError **error)
{
    const char *task_id = ((const Pb__DeleteTaskRequest *)message)->task_id;
    if (!event_check_id_field("task_id", task_id, error))
        return NULL;
    if (!store_delete_task(call_store(exchange), call_viewer(exchange), task_id, error))
        return NULL;
    g_message("%s deleted task %s", call_name(exchange), task_id);
    return message_new(exchange->arena, &pb__delete_task_response__descriptor);
}

void *api_remove_host(RpcExchange *exchange, const void *message, GError **error)
{
    const char *name = ((const Pb__RemoveHostRequest *)message)->name;
    if (!event_check_id_field("name", name, error))
        return NULL;
    if (!store_remove_host(call_store(exchange), call_viewer(exchange), name, error))
        return NULL;
    return message_new(exchange->arena, &pb__remove_host_response__descriptor);
}
