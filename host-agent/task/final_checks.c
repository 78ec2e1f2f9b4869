#include "task/final_checks.h"

#include "task/lifecycle.h"
#include "tools/catalog.h"

enum { DEFAULT_TIMEOUT_MS = 5000 };

typedef struct {
    const Run *run;
    const CheckList *checks;
    const Screen *earlier; /* one whose toasts still count; may be NULL */
} ChecksToHold;

static const char *find_mismatch(void *context, Arena *arena, const Screen *screen)
{
    const ChecksToHold *wanted = context;
    if (!run_is_in_scope(wanted->run))
        return RUN_OUT_OF_SCOPE;
    if (!wanted->earlier || wanted->earlier->message_count == 0)
        return check_list_find_mismatch(arena, wanted->checks, screen);
    Screen *with_messages = screen_copy(arena, screen);
    screen_keep_messages(arena, with_messages, wanted->earlier);
    return check_list_find_mismatch(arena, wanted->checks, with_messages);
}

bool final_checks_goal_is_reached(const Run *run)
{
    if (check_list_is_empty(run->spec->until))
        return false;
    /* A new session may start anywhere, such as on the home screen, where any text is absent. */
    if (run->is_resumed && run->world->events->len == run->steps_before)
        return false;
    g_autoptr(Arena) arena = arena_new();
    return !find_mismatch(&(ChecksToHold){run, run->spec->until, NULL}, arena, run_screen(run));
}

/* A long --settle-ms says that the app is slow, so it lengthens the default too. */
static WaitLimits limits_for(const Run *run, const Check *check)
{
    if (check->timeout_seconds != CHECK_DEFAULT_TIMEOUT)
        return (WaitLimits){check->timeout_seconds * 1000, check->timeout_seconds * 1000};
    const WaitLimits usual = run_wait_limits(run);
    return (WaitLimits){MAX(usual.unchanged_ms, DEFAULT_TIMEOUT_MS),
                        MAX(usual.total_ms, DEFAULT_TIMEOUT_MS)};
}

/* Finishing reads no screen, and the app may have moved on while the model or a client thought. */
static bool screen_predates_last_decision(const Run *run)
{
    const WorldEvent *last = world_last_event(run->world);
    return last && last->source != PB__SOURCE__SOURCE_SKILL &&
           tool_has(last->action, TOOL_ENDS_TASK);
}

/* Waits for each check in turn. Those before it must still hold, so that all hold on one screen. */
static bool wait_for_all(const char **mismatch, const Run *run, const CheckList *checks,
                         GError **error)
{
    CheckList *so_far = arena_list(run->arena);
    ChecksToHold wanted = {run, so_far, run_screen(run)};
    if (!device_refresh(run->device, run->arena, screen_predates_last_decision(run), error))
        return false;
    for (guint i = 0; i < checks->len && !*mismatch; i++) {
        g_ptr_array_add(so_far, checks->pdata[i]);
        if (!run_wait_within(mismatch, run, run->arena, limits_for(run, checks->pdata[i]),
                             find_mismatch, &wanted, error))
            return false;
    }
    return true;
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

    const char *mismatch = NULL;
    if (!wait_for_all(&mismatch, run, checks, error))
        return false;
    if (mismatch)
        lifecycle_set_ending(ending, TASK_STATUS(FAILED),
                             arena_printf(run->arena, "a check failed: %s", mismatch));
    ending->verified = !mismatch;
    return true;
}
