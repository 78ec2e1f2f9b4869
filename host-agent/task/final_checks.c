#include "task/final_checks.h"

#include "task/lifecycle.h"

enum { DEFAULT_TIMEOUT_MS = 5000 };

typedef struct {
    const Run *run;
    const CheckList *checks;
} ChecksToHold;

static const char *find_mismatch(void *context, Arena *arena, const Screen *screen)
{
    const ChecksToHold *wanted = context;
    if (!run_is_in_scope(wanted->run))
        return RUN_OUT_OF_SCOPE;
    return check_list_find_mismatch(arena, wanted->checks, screen);
}

bool final_checks_goal_is_reached(const Run *run)
{
    if (check_list_is_empty(run->spec->until))
        return false;
    g_autoptr(Arena) arena = arena_new();
    return !find_mismatch(&(ChecksToHold){run, run->spec->until}, arena, run_screen(run));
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

/* Waits for each check in turn. Those before it must still hold, so that all hold on one screen. */
static bool wait_for_all(const char **mismatch, const Run *run, const CheckList *checks,
                         GError **error)
{
    CheckList *so_far = arena_list(run->arena);
    ChecksToHold wanted = {run, so_far};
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
