#include "task/final_checks.h"

#include "message/message.h"
#include "task/lifecycle.h"
#include "task/wait.h"
#include "tools/catalog.h"

/* Stands for the step that a wait's own steps come before. */
static Step new_step(Arena *arena)
{
    Step step = {.arena = arena,
                 .decision = message_new(arena, &pb__planner_decision_record__descriptor)};
    step.decision->source = PB__SOURCE__SOURCE_FLOW;
    return step;
}

bool final_checks_goal_is_reached(const Run *run)
{
    const CheckList *until = run->spec->until;
    if (check_list_is_empty(until))
        return false;
    /* A new session may start anywhere, such as on the home screen, where any text is absent. */
    if (run->is_resumed && run->world->events->len == run->steps_before)
        return false;
    g_autoptr(Arena) arena = arena_new();
    CheckList *at_once = arena_list(arena);
    for (guint i = 0; i < until->len; i++) {
        Check check = *(const Check *)until->pdata[i];
        check.timeout_seconds = 0;
        check_list_add(at_once, arena, check);
    }
    Step step = new_step(arena);
    const char *mismatch = NULL;
    /* The task's next step meets the same error, and reports it. */
    return wait_for_checks(&mismatch, &(Wait){.run = run, .step = &step}, at_once, NULL) &&
           !mismatch;
}

/* Finishing reads no screen, and the app may have moved on while the model or a client thought. */
static bool screen_predates_last_decision(const Run *run)
{
    const WorldEvent *last = world_last_event(run->world);
    return last && last->source != PB__SOURCE__SOURCE_SKILL &&
           tool_has(last->action, TOOL_ENDS_TASK);
}

bool final_checks_apply(Pb__TaskFinished *ending, const Run *run, GError **error)
{
    CheckList *checks = arena_list(run->arena);
    if (run->spec->until)
        g_ptr_array_extend(checks, (GPtrArray *)run->spec->until, NULL, NULL);
    if (run->spec->checks)
        g_ptr_array_extend(checks, (GPtrArray *)run->spec->checks, NULL, NULL);
    if (checks->len == 0)
        return true;

    if (!device_refresh(run->device, run->arena, screen_predates_last_decision(run), error))
        return false;
    Step step = new_step(run->arena);
    const Wait wait = {.run = run, .step = &step, .timeout_seconds = CHECK_DEFAULT_TIMEOUT};
    const char *mismatch = NULL;
    if (!wait_for_checks(&mismatch, &wait, checks, error))
        return false;
    if (mismatch)
        lifecycle_set_ending(ending, TASK_STATUS(FAILED),
                             arena_printf(run->arena, "a check failed: %s", mismatch));
    ending->verified = !mismatch && check_list_verifies(checks);
    return true;
}
