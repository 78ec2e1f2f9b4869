#include "task/loop.h"

#include "base/fault.h"
#include "message/message.h"
#include "task/action.h"
#include "task/approval.h"
#include "task/final_checks.h"
#include "task/lifecycle.h"
#include "task/step_records.h"
#include "task/task_limits.h"

enum { MOST_RETRIES_IN_A_ROW = 3 };

static bool decide(Loop *loop, Step *step, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (loop->decider->decide(loop->decider, &loop->run, step, &cause))
        return true;
    if (!step_journal_attempt(&loop->run, step, error))
        return false;
    return fault_pass(error, &cause);
}

static bool act(Loop *loop, const Step *step, ToolCall *call, GError **error)
{
    if (step->is_internal)
        return loop->decider->perform(loop->decider, &loop->run, step, error);
    return tool_act(call, error);
}

/* An approved action is not retried, since it was approved for the screen that has gone. */
static void allow_retry(Run *run, Step *step, const ToolCall *call, const GError *action_error)
{
    const bool was_too_late = fault_has_reason(action_error, DEVICE_SCREEN_CHANGED);
    run->retries = was_too_late ? run->retries + 1 : 0;
    step->may_be_retried = was_too_late && !call->is_approved && !step->is_held_back &&
                           run->retries <= MOST_RETRIES_IN_A_ROW;
}

/* The screen is read after a failed action too, because it may have been done in part. That read
 * is also the next step's look. */
static bool judge(Loop *loop, Step *step, const ToolCall *call, GError **error)
{
    const Run *run = &loop->run;
    if (!device_settle(run->device, step->arena, error))
        return false;
    if (step->may_be_retried && !device_await_still(run->device, step->arena, error))
        return false;
    if (loop->decider->observe && !loop->decider->observe(loop->decider, run, step, error))
        return false;
    action_describe_effect(run, step, call);
    if (loop->observer)
        loop->observer->on_step(loop->observer, run, step);
    return true;
}

bool loop_take_step(Loop *loop, GError **error)
{
    Run *run = &loop->run;
    g_autoptr(Arena) arena = arena_new();
    Step step = {
        .arena = arena,
        .index = (int)run->world->events->len + 1,
        .decision = message_new(arena, &pb__planner_decision_record__descriptor),
        .records = arena_list(arena),
        .skipped = arena_list(arena),
    };

    if (!decide(loop, &step, error))
        return false;
    if (step.failure) {
        lifecycle_set_ending(loop->ending, TASK_STATUS(FAILED),
                             arena_strdup(run->arena, step.failure));
        return true;
    }
    if (!step_journal_decision(run, &step, error))
        return false;

    const gint64 start = g_get_monotonic_time();
    g_autoptr(GError) action_error = NULL;
    ToolCall call = action_prepare(run, &step);
    const bool is_valid = action_check(&call, &step, &action_error);
    if (is_valid && !approval_obtain(&action_error, run, &step, &call, error))
        return false;
    if (!action_error)
        act(loop, &step, &call, &action_error);
    action_set_result(&step, &call, action_error);
    allow_retry(run, &step, &call, action_error);

    /* The result is journalled even if the screen can no longer be read. */
    g_autoptr(GError) read_error = NULL;
    const bool is_judged = judge(loop, &step, &call, &read_error);
    step.result->duration_ms = deadline_elapsed_ms(start) - (guint32)step.waited_ms;
    if (!step_journal_result(run, &step, error))
        return false;
    if (!is_judged)
        return fault_pass(error, &read_error);

    if (!step.is_partial_finish)
        lifecycle_set_ending_from_last_step(loop->ending, run->world);
    return true;
}

/* Sets the ending if the task must not take another step. */
static void check_for_end(Loop *loop)
{
    const Run *run = &loop->run;
    const Deadline *stop_after_step = run->resources->stop_after_step;
    const char *limit = limits_find_reached(run);
    if (final_checks_goal_is_reached(run))
        lifecycle_set_ending(loop->ending, TASK_STATUS(SUCCEEDED), "the check of --until holds");
    else if (limit)
        lifecycle_set_ending(loop->ending, TASK_STATUS(FAILED), limit);
    else if (stop_after_step && !deadline_check(*stop_after_step, NULL))
        lifecycle_set_ending(loop->ending, TASK_STATUS(CANCELLED), "its host was shut down");
}

bool loop_iterate(Loop *loop, GError **error)
{
    check_for_end(loop);
    if (loop->ending->status)
        return true;

    g_autoptr(GError) cause = NULL;
    if (deadline_check(loop->run.deadline, &cause) && loop_take_step(loop, &cause))
        return true;
    /* The time limit cut the step short. The next call ends the task for that reason. */
    if (deadline_left_ms(loop->run.deadline) == 0)
        return true;
    const Fault code = fault_is(cause, FAULT_CANCELLED) ? FAULT_CANCELLED : FAULT_UNAVAILABLE;
    return FAULT_BECAUSE(error, code, fault_reason(cause), "%s", cause->message);
}
