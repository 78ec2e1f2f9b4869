#include "app/commands.h"
#include "app/wiring.h"
#include "base/fault.h"

#include <stdio.h>

/* Returns how many records are left, with the reason if any are; -1 if that is not known. */
static gint64 deliver(Arena *arena, const AgentSettings *settings, Journal *journal, Deadline stop,
                      GError **error)
{
    Uplink *uplink = wiring_uplink(arena, settings, true, error);
    bool drained =
        uplink && uplink_drain(uplink, settings->cloud_timeout_seconds * 1000, stop, error);
    gint64 left = journal_count_waiting(journal, true, drained ? error : NULL);
    if (drained && left > 0)
        g_set_error(error, fault_quark(), FAULT_PERMISSION_DENIED,
                    "the remaining records belong to another host's tasks; flush again with "
                    "that host's token");
    return left;
}

ExitCode command_flush(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                       GError **error)
{
    const AgentSettings *settings = values;
    Deadline stop = wiring_stop(arena);
    Journal *journal = wiring_journal(arena, settings, error);
    gint64 left = journal ? journal_count_waiting(journal, true, error) : -1;
    if (left > 0)
        left = deliver(arena, settings, journal, stop, error);

    if (!*error)
        journal_check_whole(journal, error);

    if (left >= 0 && settings->json)
        printf("{\"undelivered\":%" G_GINT64_FORMAT "}\n", left);
    else if (left >= 0)
        printf("Undelivered records: %" G_GINT64_FORMAT "\n", left);
    return *error ? cli_exit_code(*error) : EXIT_DONE;
}
