/* Which tasks have yet to be sent as traces.
 *
 * No clock or counter orders commits, so a single position could pass a task that commits late.
 * Each task has a mark of its own instead, and is due while it is over and differs from its mark.
 * Writers of events know nothing of this, and do no work for it. */
#pragma once

#include "store/store.h"

/* One process at a time has the turn. A turn that is not kept runs out after `lease_ms`. */
bool store_take_trace_turn(bool *is_taken, Store *store, const char *holder, gint64 lease_ms,
                           GError **error);

/* Fails with ABORTED if another has taken it. */
bool store_keep_trace_turn(Store *store, const char *holder, gint64 lease_ms, GError **error);

void store_end_trace_turn(Store *store, const char *holder);

typedef struct {
    const char *task_id;
    const char *state; /* the task's, when it was found due */
    GArray *sent;      /* of guint64: what the collector has */
    bool is_complete;  /* nothing of that state is left to send */
    bool is_refused;   /* the collector would not take a part */
} TraceMark;

/* Where to look, so that looking costs the same for any number of tasks. */
typedef enum {
    TRACE_AMONG_NEWEST,
    TRACE_AMONG_ROUND, /* the next stretch of an endless round of all tasks */
} TraceAmong;

enum { TRACE_MOST_DUE = 200 };

/* Up to TRACE_MOST_DUE of TraceMark, oldest first. A deleted task is due if it has a mark. */
GPtrArray *store_find_due_traces(Store *store, Arena *arena, TraceAmong among, GError **error);

bool store_advance_trace_round(Store *store, GError **error);

/* A task that was refused rests for `rest_ms`, twice as long each time, and at most for an hour. */
bool store_put_trace_marks(Store *store, const GPtrArray *marks, gint64 rest_ms, GError **error);

bool store_delete_trace_mark(Store *store, const char *task_id, GError **error);

/* Ends the rest of every refused task. */
bool store_wake_refused_traces(Store *store, GError **error);
