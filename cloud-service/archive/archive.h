/* Tasks as JSON Lines: a line for each task, followed by a line for each of its records. */
#pragma once

#include "google/protobuf/timestamp.pb-c.h"
#include "store/store.h"

#include <stdio.h>

/* Which tasks: those that are named, or else all that meet the rest. Any member may be NULL. */
typedef struct {
    const char *const *task_ids;
    const Pb__Timestamp *since;
    const char *host;
} ArchiveFilter;

/* Fails with NOT_FOUND, before it writes anything, if a task that is named is not there. */
bool archive_export(Store *store, ArchiveFilter filter, FILE *output, GError **error);

/* Counts of tasks. */
typedef struct {
    size_t added;
    size_t updated;
    size_t unchanged;
    size_t held; /* of the added ones, those that are queued but that no host can claim */
} ArchiveCounts;

/* Reads all of `input` before it writes anything. Fails with INVALID_ARGUMENT for a bad line, and
 * with ALREADY_EXISTS for one that contradicts the database, naming the line. After any other
 * fault, the same import again finishes the job. With `requeue`, hosts may claim queued tasks. */
bool archive_import(ArchiveCounts *counts, Store *store, FILE *input, bool requeue, GError **error);
