/* Group commit. A writer that is free takes all that is waiting, from any number of streams, and
 * commits it together. There is no timer: a lone event is written at once, and groups form under
 * load. */
#pragma once

#include "store/events.h"

typedef struct Ingest Ingest;

Ingest *ingest_start(Store *store);

/* No write may be in progress. */
void ingest_stop(Ingest *ingest);

/* Events on their way to the database. */
typedef struct PendingWrite PendingWrite;

/* `reported` is as store_events takes it, and belongs to the writer until ingest_end.
 * `size` is their bytes in all. Writes that overlap in time may be committed in any order. */
PendingWrite *ingest_begin(Ingest *ingest, GPtrArray *reported, size_t size);

/* Whether ingest_end would return at once. */
bool ingest_has_ended(PendingWrite *pending);

/* Waits for the commit, and frees `pending`. Fails with UNAVAILABLE. */
bool ingest_end(PendingWrite *pending, GError **error);
