#include "task/final_checks.h"

#include "task/lifecycle.h"

/* A screen that is still loading shows too little: it would pass any check that a text is gone. */
bool final_checks_goal_is_reached(const Run *run)
{
    const Screen *screen = run_screen(run);
    if (check_list_is_empty(run->spec->until) || screen->busy || !run_is_in_scope(run))
        return false;
    g_autoptr(Arena) arena = arena_new();
    return !check_list_find_mismatch(arena, run->spec->until, screen);
}

static const char *find_mismatch(void *context, Arena *arena, const Screen *screen)
{
    const Run *run = context;
    if (!run_is_in_scope(run))
        return RUN_OUT_OF_SCOPE;
    const char *mismatch = check_list_find_mismatch(arena, run->spec->until, screen);
    return mismatch ? mismatch : check_list_find_mismatch(arena, run->spec->checks, screen);
}

bool final_checks_apply(Pb__TaskFinished *ending, const Run *run, GError **error)
{
    if (check_list_is_empty(run->spec->checks) && check_list_is_empty(run->spec->until))
        return true;
    const char *mismatch = NULL;
    if (!run_wait_until(&mismatch, run, run->arena, find_mismatch, (void *)run, error))
        return false;
    if (mismatch)
        lifecycle_set_ending(ending, TASK_STATUS(FAILED),
                             arena_printf(run->arena, "a check failed: %s", mismatch));
    ending->verified = !mismatch;
    return true;
}
