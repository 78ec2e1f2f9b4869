#include "task/run.h"

enum { LONGEST_WAIT_FACTOR = 5 }; /* times --settle-ms */

const Screen *run_screen(const Run *run)
{
    return device_screen(run->device);
}

bool run_is_in_scope(const Run *run)
{
    return scope_allows(run->spec->scope, run_screen(run)->place);
}

WaitLimits run_wait_limits(const Run *run)
{
    const gint64 settle_ms = run->resources->device_settings.settle_ms;
    return (WaitLimits){.unchanged_ms = settle_ms, .total_ms = settle_ms * LONGEST_WAIT_FACTOR};
}

bool run_wait_within(const char **mismatch, const Run *run, Arena *arena, WaitLimits limits,
                     ScreenTest *test, void *context, GError **error)
{
    const Deadline timeout = deadline_within(run->deadline, limits.total_ms);
    for (bool has_changed = true;;) {
        const Screen *tested = run_screen(run);
        *mismatch = test(context, arena, tested);
        const gint64 wait_ms = MIN(deadline_left_ms(timeout), limits.unchanged_ms);
        if (!*mismatch || wait_ms == 0 || !has_changed)
            return true;
        if (!device_await_change(run->device, arena, wait_ms, error))
            return false;
        has_changed = !screen_equal(tested, run_screen(run));
    }
}

bool run_wait_until(const char **mismatch, const Run *run, Arena *arena, ScreenTest *test,
                    void *context, GError **error)
{
    return run_wait_within(mismatch, run, arena, run_wait_limits(run), test, context, error);
}
