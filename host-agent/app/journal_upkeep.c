#include "app/journal_upkeep.h"

enum { DELIVERY_TIMEOUT_MS = 3000 };

/* A signal does not cut this short, or the cloud would never hear that a task was cancelled. */
gint64 journal_upkeep_deliver(const Recorder *recorder)
{
    g_autoptr(GError) error = NULL;
    if (!recorder->uplink ||
        uplink_drain(recorder->uplink, DELIVERY_TIMEOUT_MS, DEADLINE_NEVER, &error))
        return 0;
    const gint64 left = journal_count_waiting(recorder->journal, false, NULL);
    if (left > 0)
        g_warning("undelivered records: %" G_GINT64_FORMAT
                  ". They wait in the journal for `host-agent flush` or the next run (%s)",
                  left, error->message);
    return MAX(left, 0);
}

void journal_upkeep_prune(const Recorder *recorder, const AgentSettings *settings)
{
    g_autoptr(GError) error = NULL;
    const gint64 age_ms = settings->retention_days * G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND;
    if (age_ms > 0 && !journal_prune(recorder->journal, age_ms, &error))
        g_warning("cannot prune the journal: %s", error->message);
}
