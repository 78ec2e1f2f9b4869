/* Gathers the spans of many tasks into requests, and stores in the tasks' marks what the collector
 * has taken. Private to this folder. */
#pragma once

#include "metrics/metrics.h"
#include "store/trace_marks.h"
#include "traces/collector.h"
#include "traces/spans.h"

/* What one process's exports have in common. */
typedef struct {
    Store *store;
    Metrics *metrics;
    TraceTarget target;
    HttpClient *client;
    const char *holder; /* of the lease */
    gint64 lease_ms;
    Deadline stop;
    gint64 wait_ms; /* that the collector last asked for, as retry_wait takes it */
} Exporter;

typedef struct Outbox Outbox;

/* Lives in `arena`, as its marks must. After a fault it is of no more use. */
Outbox *outbox_new(Arena *arena, Exporter *exporter);

/* Makes `mark` that of the spans that follow. Set its is_complete after the last of them. */
void outbox_open(Outbox *outbox, TraceMark *mark);

/* Takes a list of PendingSpan, and leaves out what the collector has. Sends whenever it is full. */
bool outbox_add(Outbox *outbox, const GPtrArray *spans, GError **error);

bool outbox_flush(Outbox *outbox, GError **error);
