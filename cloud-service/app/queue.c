#include "store/queue.h"
#include "app/commands.h"
#include "store/gauges.h"

#include <stdio.h>

static bool cancel_queued(Store *store, Arena *arena, GError **error)
{
    const SqlRows *cancelled =
        store_cancel_queued_tasks(store, VIEWER_SERVICE, arena,
                                  "cancelled by `queue pause --cancel-queued`; if the database was "
                                  "restored, it may have run already",
                                  error);
    if (!cancelled)
        return false;
    for (size_t i = 0; i < cancelled->count; i++)
        printf("Cancelled task %s.\n", sql_row(cancelled, i)[0].bytes);
    return true;
}

static ExitCode set_paused(Arena *arena, const CloudSettings *settings, bool is_paused,
                           GError **error)
{
    Store *store = database_open_existing(arena, settings, error);
    if (!store)
        return cli_exit_code(*error);
    if (!store_set_queue_paused(store, is_paused, error))
        return cli_exit_code(*error);
    if (settings->cancel_queued && !cancel_queued(store, arena, error))
        return cli_exit_code(*error);
    StoreGauges gauges;
    if (!store_read_gauges(&gauges, store, error))
        return cli_exit_code(*error);
    printf("The queue is %s. Tasks: %" G_GINT64_FORMAT " queued, %" G_GINT64_FORMAT " running.\n",
           is_paused ? "paused" : "open", gauges.tasks_queued, gauges.tasks_running);
    return EXIT_DONE;
}

ExitCode command_queue_pause(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                             GError **error)
{
    return set_paused(arena, values, true, error);
}

ExitCode command_queue_resume(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                              GError **error)
{
    return set_paused(arena, values, false, error);
}
