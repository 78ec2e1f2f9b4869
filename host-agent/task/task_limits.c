#include "task/task_limits.h"

static const char *describe(Arena *arena, const char *unit, gint64 limit)
{
    return arena_printf(arena, "stopped at the limit on %s: --max-%s is %" G_GINT64_FORMAT, unit,
                        unit, limit);
}

const char *limits_find_reached(const Run *run, guint counted_steps)
{
    const TaskLimits *limits = &run->spec->limits;
    if (limits->steps > 0 && counted_steps >= limits->steps)
        return describe(run->arena, "steps", limits->steps);
    if (limits->tokens > 0 && run->world->tokens >= (guint64)limits->tokens)
        return describe(run->arena, "tokens", limits->tokens);
    if (deadline_left_ms(run->deadline) == 0)
        return describe(run->arena, "seconds", limits->seconds);
    return NULL;
}
