#include "task/life.h"

#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "task/step.h"

bool life_record_start(const Task *task, Recorder *recorder, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__TaskStarted *start = message_new(arena, &pb__task_started__descriptor);
    start->task_id = recorder->world->task_id;
    start->goal = task->goal;
    start->allow = task->scope ? task->scope : "";
    start->history = recorder->withholds_decisions ? PB__HISTORY__HISTORY_NOT_REPORTED
                                                   : PB__HISTORY__HISTORY_AVAILABLE;
    start->started_at = timestamp_new(arena, g_get_real_time());
    return recorder_write(recorder, (ProtobufCMessage *[]){&start->base}, 1, error);
}

/* The decision was journalled and its result was not, so the action may have been sent. */
bool life_record_cut(Recorder *recorder, GError **error)
{
    const WorldEvent *last = world_last_event(recorder->world);
    if (!last || last->result)
        return true;
    g_autoptr(Arena) arena = arena_new();
    Pb__StepResult *result = message_new(arena, &pb__step_result__descriptor);
    result->task_id = recorder->world->task_id;
    result->step_index = last->step_index;
    result->success = tool_has(last->action, TOOL_NEEDS_NO_DEVICE);
    result->error = result->success ? NULL : STEP_IN_DOUBT "the agent was cut off";
    return recorder_write(recorder, (ProtobufCMessage *[]){&result->base}, 1, error);
}

void life_end_as(Pb__TaskFinished *ending, Pb__TaskStatus status, const char *summary)
{
    ending->status = status;
    ending->summary = summary;
}

bool life_end_by_finish(Pb__TaskFinished *ending, const World *world)
{
    const WorldEvent *last = world_last_event(world);
    if (!last || !last->result || !last->result->success)
        return false;
    ToolFinish finish;
    if (!tool_read_finish(&finish, last->action, last->arguments))
        return false;
    life_end_as(ending, finish.success ? STATUS(SUCCEEDED) : STATUS(FAILED), finish.summary);
    ending->answer = finish.answer;
    return true;
}

void life_end_by_fault(Pb__TaskFinished *ending, const Task *task, GError **cause)
{
    if (task->lease && fault_is(*cause, FAULT_CANCELLED))
        lease_explain(task->lease, cause);
    life_end_as(ending, fault_is(*cause, FAULT_CANCELLED) ? STATUS(CANCELLED) : STATUS(ERROR),
                (*cause)->message);
}

bool life_record_end(Pb__TaskFinished *ending, Recorder *recorder, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    ending->task_id = recorder->world->task_id;
    ending->finished_at = timestamp_new(arena, g_get_real_time());
    ProtobufCMessage *records[] = {
        step_verdict(arena, recorder->world, PB__OUTCOME__OUTCOME_UNKNOWN, PB__JUDGE__JUDGE_HOST),
        &ending->base,
    };
    return recorder_write(recorder, records, G_N_ELEMENTS(records), error);
}
