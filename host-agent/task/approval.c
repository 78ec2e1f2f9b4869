#include "task/approval.h"

#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "task/approval_request.h"

typedef struct {
    const Run *run;
    const Step *step;
    const Pb__ApprovalRequest *request;
    gint64 seen_time; /* when the step's `before` was read */
} ApprovalWait;

Pb__ApprovalAnswer *approval_new_answer(Arena *arena, const Pb__ApprovalRequest *request,
                                        Pb__Ruling ruling, const char *note)
{
    Pb__ApprovalAnswer *answer = message_new(arena, &pb__approval_answer__descriptor);
    answer->task_id = request->task_id;
    answer->step_index = request->step_index;
    answer->ruling = ruling;
    answer->note = arena_strdup(arena, note);
    answer->answered_at = timestamp_new(arena, g_get_real_time());
    return answer;
}

const char *approval_describe_refusal(Arena *arena, const Pb__ApprovalAnswer *answer)
{
    if (answer->ruling == RULING(TIMED_OUT))
        return "not done: it needs a person's approval, and nobody answered in time";
    if (answer->ruling != RULING(REFUSED))
        return arena_printf(arena, "not done: it needs a person's approval, and %s", answer->note);
    if (!answer->note)
        return "not done: a person refused it";
    return arena_printf(arena, "not done: a person refused it, with the note: %s", answer->note);
}

/* A wait is no work in progress, so it does not delay a host that is shutting down. */
static bool task_is_stopping(void *context)
{
    const Run *run = context;
    const Deadline *stop_after_step = run->resources->stop_after_step;
    if (stop_after_step && !deadline_check(*stop_after_step, NULL))
        return true;
    return run->deadline.cancelled && run->deadline.cancelled(run->deadline.context);
}

static bool look_again(const ApprovalWait *wait, ToolCall *call, GError **error)
{
    const Step *step = wait->step;
    if (!tool_check_unchanged(call, step->before, wait->seen_time, error))
        return false;
    /* The list does not say what a drawing shows at a point. */
    const bool has_picture = step->screenshot && step->screenshot->sample;
    if ((call->tool->traits & TOOL_NEEDS_PICTURE) && has_picture &&
        screenshot_is_outdated(step->screenshot))
        return FAULT(error, FAULT_ABORTED, "the screen's picture changed, so it was not done");
    return true;
}

static Pb__ApprovalAnswer *ask(const ApprovalWait *wait, Approver *approver, GError **error)
{
    const Deadline stop = {G_MAXINT64, task_is_stopping, (void *)wait->run};
    const Deadline deadline = deadline_within(stop, wait->run->spec->confirm_seconds * 1000);
    return approver->ask(approver, wait->step->arena, wait->request, deadline, error);
}

static Pb__ApprovalAnswer *await_answer(const ApprovalWait *wait, const ToolCall *call)
{
    Arena *arena = wait->step->arena;
    const Pb__ApprovalRequest *request = wait->request;
    Approver *approver = wait->run->resources->approver;
    if (!approver)
        return approval_new_answer(
            arena, request, RULING(WITHDRAWN),
            "there is no terminal, and no cloud that sees this task's steps");

    /* Nobody is asked about a screen that has gone. */
    g_autoptr(GError) cause = NULL;
    ToolCall trial = *call;
    if (!look_again(wait, &trial, &cause))
        return approval_new_answer(arena, request, RULING(WITHDRAWN), cause->message);

    const Pb__ApprovalAnswer *given = ask(wait, approver, &cause);
    if (fault_is(cause, FAULT_DEADLINE_EXCEEDED))
        return approval_new_answer(arena, request, RULING(TIMED_OUT), NULL);
    if (fault_is(cause, FAULT_CANCELLED))
        return approval_new_answer(arena, request, RULING(WITHDRAWN), "the task was stopped");
    if (!given)
        return approval_new_answer(arena, request, RULING(WITHDRAWN), cause->message);

    const Pb__Ruling ruling = given->ruling == RULING(APPROVED) ? given->ruling : RULING(REFUSED);
    Pb__ApprovalAnswer *answer = approval_new_answer(arena, request, ruling, given->note);
    answer->answered_by = given->answered_by;
    if (given->answered_at && timestamp_is_valid(given->answered_at))
        answer->answered_at = given->answered_at;
    return answer;
}

static bool journal(const Run *run, ProtobufCMessage *record, GError **error)
{
    return recorder_write(&run->resources->recorder, run->world, &record, 1, error);
}

static void stop_clock(Run *run, Step *step, ToolCall *call, gint64 since)
{
    step->waited_ms = deadline_elapsed_ms(since);
    if (run->spec->limits.seconds > 0)
        run->deadline.at += step->waited_ms * G_TIME_SPAN_MILLISECOND;
    call->deadline = run->deadline;
}

/* An approval is for the screen that the person saw. */
static bool check_answer(const ApprovalWait *wait, ToolCall *call, const Pb__ApprovalAnswer *answer,
                         GError **error)
{
    if (answer->ruling != RULING(APPROVED)) {
        /* The next step needs a new screen. If none can be read, that step reports it. */
        device_refresh(call->device, call->arena, true, NULL);
        return FAULT(error, FAULT_PERMISSION_DENIED, "%s",
                     approval_describe_refusal(call->arena, answer));
    }
    g_autoptr(GError) cause = NULL;
    if (!look_again(wait, call, &cause))
        return FAULT(error, FAULT_ABORTED, "it was approved, but %s", cause->message);
    if (task_is_stopping((void *)wait->run))
        return FAULT(error, FAULT_ABORTED, "it was approved, but the task was stopped first");
    call->is_approved = true;
    return true;
}

bool approval_obtain(GError **refusal, Run *run, Step *step, ToolCall *call, GError **error)
{
    Pb__ApprovalRequest *request = approval_request_for(run, step, call);
    if (!request)
        return true;
    const ApprovalWait wait = {run, step, request, device_screen_time(run->device)};
    if (!journal(run, &request->base, error))
        return false;

    const gint64 start = g_get_monotonic_time();
    Pb__ApprovalAnswer *answer = await_answer(&wait, call);
    stop_clock(run, step, call, start);
    if (!journal(run, &answer->base, error))
        return false;
    step->is_held_back = !check_answer(&wait, call, answer, refusal);
    return true;
}
