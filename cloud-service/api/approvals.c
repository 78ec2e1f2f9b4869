/* ListApprovals, AnswerApproval and AwaitApproval. */
#include "store/approvals.h"
#include "api/handlers.h"
#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"

#include <string.h>

enum { LONGEST_NOTE = 1000, LONGEST_WAIT_MS = 60000 };

static void *list_approvals(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__ListApprovalsRequest *request = message;
    if (*request->task_id && !call_get_task(exchange, request->task_id, error))
        return NULL;
    return store_list_approvals(call_store(exchange), call_viewer(exchange), exchange->arena,
                                request, error);
}

void *api_list_approvals(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_approvals, message, error);
}

void *api_answer_approval(RpcExchange *exchange, const void *message, GError **error)
{
    Pb__AnswerApprovalRequest request = *(const Pb__AnswerApprovalRequest *)message;
    if (!call_get_task(exchange, request.task_id, error))
        return NULL;
    if (request.step_index < 1)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "step_index is required: give the task's awaiting_approval_step");
    if (strlen(request.note) > LONGEST_NOTE)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "note must be at most %d bytes",
                          LONGEST_NOTE);
    const char *note = text_trim(exchange->arena, request.note);
    request.note = note ? note : "";

    Pb__AnswerApprovalResponse *response =
        message_new(exchange->arena, &pb__answer_approval_response__descriptor);
    response->answer = store_answer_approval(call_store(exchange), call_viewer(exchange),
                                             exchange->arena, &request, error);
    return response->answer ? response : NULL;
}

/* A task that the host cannot see is answered as one that has yet to be reported. */
void *api_await_approval(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__AwaitApprovalRequest *request = message;
    if (!event_check_id_field("task_id", request->task_id, error))
        return NULL;
    Store *store = call_store(exchange);
    Pb__AwaitApprovalResponse *response =
        message_new(exchange->arena, &pb__await_approval_response__descriptor);
    const Deadline until = deadline_within(DEADLINE_NEVER, MIN(request->wait_ms, LONGEST_WAIT_MS));
    g_autoptr(SqlListener) listener = sql_listener_new(
        store->notifier, arena_printf(exchange->arena, STORE_TOPIC_TASK, request->task_id));
    for (;;) {
        if (!store_find_answer(&response->answer, store, call_viewer(exchange), exchange->arena,
                               request, error))
            return NULL;
        if (response->answer || deadline_left_ms(until) == 0)
            return response;
        if (!call_wait(exchange, listener, until, error))
            return NULL;
    }
}
