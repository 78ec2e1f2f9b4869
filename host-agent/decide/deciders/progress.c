#include "deciders/progress.h"

#include <stdbool.h>

/* Both count since the last new view. A repeat is an action that was tried on the same view before.
 */
enum { STUCK_REPEATS = 4, WARNING_STALE_STEPS = 8, STUCK_STALE_STEPS = 12 };

struct Progress {
    GHashTable *seen; /* the digests of views, and of each view with each action tried on it */
    const char *view; /* the current digest, which `seen` owns */
    guint repeats;
    guint stale_steps;
};

Progress *progress_new(Arena *arena)
{
    Progress *progress = ARENA_NEW(arena, Progress, 1);
    progress->seen =
        arena_adopt(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    (GDestroyNotify)g_hash_table_unref);
    return progress;
}

static char *digest(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

ProgressState progress_see(Progress *progress, const char *view)
{
    char *key = digest(view);
    progress->view = key;
    if (g_hash_table_add(progress->seen, key))
        progress->repeats = progress->stale_steps = 0;
    else
        progress->stale_steps++;

    if (progress->repeats >= STUCK_REPEATS || progress->stale_steps >= STUCK_STALE_STEPS)
        return PROGRESS_STUCK;
    bool is_slow = progress->repeats > 0 || progress->stale_steps >= WARNING_STALE_STEPS;
    return is_slow ? PROGRESS_SLOW : PROGRESS_FINE;
}

void progress_act(Progress *progress, const char *action)
{
    g_autofree char *attempt = g_strconcat(progress->view, action, NULL);
    if (!g_hash_table_add(progress->seen, digest(attempt)))
        progress->repeats++;
}

const char *progress_describe_problem(Arena *arena, const Progress *progress)
{
    return arena_printf(arena, "the last %u steps %sshowed nothing new", progress->stale_steps,
                        progress->repeats > 0 ? "repeated the same actions and " : "");
}
