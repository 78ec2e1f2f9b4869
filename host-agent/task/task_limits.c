#include "task/task_limits.h"

static const char *describe(Arena *arena, const char *unit, gint64 limit)
{
    return arena_printf(arena, "stopped at the limit on %s: --max-%s is %" G_GINT64_FORMAT, unit,
                        unit, limit);
}

/* A skill's steps do not count: it has a fixed number of them, and its scrolling has a limit too.
 */
static guint count_steps(const World *world)
{
    guint count = 0;
    for (guint i = 0; i < world->events->len; i++) {
        const WorldEvent *event = world->events->pdata[i];
        count +=
            event->source != PB__SOURCE__SOURCE_SKILL && event->source != PB__SOURCE__SOURCE_FLOW;
    }
    return count;
}

gint64 limits_steps_left(const Run *run)
{
    const gint64 limit = run->spec->limits.steps;
    return limit > 0 ? MAX(limit - count_steps(run->world), 0) : 0;
}

const char *limits_find_reached(const Run *run)
{
    const TaskLimits *limits = &run->spec->limits;
    if (limits->steps > 0 && limits_steps_left(run) == 0)
        return describe(run->arena, "steps", limits->steps);
    if (limits->tokens > 0 && run->world->tokens >= (guint64)limits->tokens)
        return describe(run->arena, "tokens", limits->tokens);
    if (deadline_left_ms(run->deadline) == 0)
        return describe(run->arena, "seconds", limits->seconds);
    return NULL;
}
