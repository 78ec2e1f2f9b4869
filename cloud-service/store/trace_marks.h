/* Which tasks have yet to be sent as traces.
 *
 * No clock or counter orders commits, so a single position could pass a task that commits late.
 * Each task has a mark of its own instead, and is due while it is over and differs from its mark.
 * Writers of events know nothing of this, and do no work for it. */
#pragma once

#include "store/store.h"

/* One process at a time holds the lease to export. Unless it is renewed, it expires after
 * `lease_ms`. */
bool store_take_trace_lease(bool *is_taken, Store *store, const char *holder, gint64 lease_ms,
                            GError **error);

/* Fails with ABORTED if another has taken it. */
bool store_renew_trace_lease(Store *store, const char *holder, gint64 lease_ms, GError **error);

void store_release_trace_lease(Store *store, const char *holder);

typedef struct {
    const char *task_id;
    const char *state; /* the task's, when it was found due */
    GArray *sent;      /* of guint64: what the collector has */
    bool is_complete;  /* nothing of that state is left to send */
    bool is_refused;   /* the collector would not take a part */
} TraceMark;

/* Where to look, so that looking costs the same for any number of tasks. */
typedef enum {
    TRACE_SEARCH_NEWEST,
    TRACE_SEARCH_SCAN, /* the next part of a scan of all tasks, which wraps around */
} TraceSearch;

enum { TRACE_MOST_DUE = 200 };

/* Up to TRACE_MOST_DUE of TraceMark, oldest first. A deleted task is due if it has a mark.
 * `projects` has the names of those that count, with commas between; NULL for all. */
GPtrArray *store_find_due_traces(Store *store, Arena *arena, TraceSearch search,
                                 const char *projects, GError **error);

bool store_advance_trace_scan(Store *store, GError **error);

/* A refused task is retried after `backoff_ms`, doubling each time up to an hour. */
bool store_put_trace_marks(Store *store, const GPtrArray *marks, gint64 backoff_ms, GError **error);

bool store_delete_trace_mark(Store *store, const char *task_id, GError **error);

/* Makes every refused task due now. */
bool store_retry_refused_traces(Store *store, GError **error);
