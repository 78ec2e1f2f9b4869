#include "approvers/cloud_approver.h"

#include "base/fault.h"
#include "base/retry.h"
#include "message/message.h"

enum { WAIT_MS = 5000, CALL_MARGIN_MS = 5000 };

typedef struct {
    Approver base;
    Cloud *cloud;
} CloudApprover;

/* Sets `*answer` only if there is one. */
static bool poll_once(Pb__ApprovalAnswer **answer, Cloud *cloud, Arena *arena,
                      const Pb__ApprovalRequest *request, Deadline deadline, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    Pb__AwaitApprovalRequest *call = message_new(scratch, &pb__await_approval_request__descriptor);
    call->task_id = request->task_id;
    call->step_index = request->step_index;
    call->request_id = request->request_id;
    call->wait_ms = WAIT_MS;
    const Pb__AwaitApprovalResponse *response =
        CLOUD_CALL(cloud, scratch, AwaitApproval, await_approval, call,
                   deadline_within(deadline, WAIT_MS + CALL_MARGIN_MS), error);
    if (response && response->answer)
        *answer = message_copy(arena, &response->answer->base);
    return response != NULL;
}

/* The cloud may come back, or the host's token may be replaced, while there is still time. */
static bool is_hopeless(const GError *cause)
{
    return fault_is(cause, FAULT_PERMISSION_DENIED) || fault_is(cause, FAULT_NOT_FOUND) ||
           fault_is(cause, FAULT_INVALID_ARGUMENT) || fault_is(cause, FAULT_FAILED_PRECONDITION);
}

static Pb__ApprovalAnswer *ask(Approver *approver, Arena *arena, const Pb__ApprovalRequest *request,
                               Deadline deadline, GError **error)
{
    Cloud *cloud = ((CloudApprover *)approver)->cloud;
    g_message("step %d of task %s waits up to %u seconds for an operator's approval",
              request->step_index, request->task_id, request->timeout_seconds);
    Retry retry = {.first_ms = 50, .longest_ms = 1000};
    while (deadline_check(deadline, error)) {
        g_autoptr(GError) cause = NULL;
        Pb__ApprovalAnswer *answer = NULL;
        if (poll_once(&answer, cloud, arena, request, deadline, &cause) && answer)
            return answer;
        if (fault_is(cause, FAULT_UNIMPLEMENTED))
            return FAULT_NULL(error, FAULT_UNAVAILABLE,
                              "the cloud-service is too old to ask anyone; upgrade it");
        if (is_hopeless(cause))
            return FAULT_NULL(error, FAULT_UNAVAILABLE, "nobody can be asked: %s", cause->message);
        if (!cause)
            retry.count = 0;
        else if (!retry_wait(&retry, deadline, RETRY_BY_POLICY))
            deadline_sleep(deadline, retry.longest_ms, NULL);
    }
    return NULL;
}

Approver *cloud_approver_new(Arena *arena, Cloud *cloud)
{
    CloudApprover *approver = ARENA_NEW(arena, CloudApprover, 1);
    *approver = (CloudApprover){.base.ask = ask, .cloud = cloud};
    return &approver->base;
}
