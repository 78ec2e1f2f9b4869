#include "fleet/task_options.h"

#include "base/fault.h"

static CheckList *parse_checks(Arena *arena, const char *const *texts, size_t count, GError **error)
{
    CheckList *checks = arena_list(arena);
    for (size_t i = 0; i < count; i++) {
        if (!check_list_parse(checks, arena, texts[i], error)) {
            g_prefix_error(error, "a check that it was submitted with is wrong: ");
            return NULL;
        }
    }
    return checks;
}

/* 0 is no limit. */
static gint64 lower_limit(gint64 a, gint64 b)
{
    if (a == 0 || b == 0)
        return MAX(a, b);
    return MIN(a, b);
}

bool task_options_apply(TaskSpec *spec, Arena *arena, const Pb__TaskOptions *options,
                        GError **error)
{
    if (!options)
        return true;
    if (options->base.n_unknown_fields > 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "it has an option that this host-agent does not know; upgrade the host");
    spec->checks = parse_checks(arena, options->checks, options->n_checks, error);
    if (!spec->checks)
        return false;
    spec->until = parse_checks(arena, options->until, options->n_until, error);
    if (!spec->until)
        return false;
    spec->limits.steps = lower_limit(spec->limits.steps, options->max_steps);
    spec->limits.seconds = lower_limit(spec->limits.seconds, options->max_seconds);
    spec->limits.tokens = lower_limit(spec->limits.tokens, options->max_tokens);
    return true;
}
