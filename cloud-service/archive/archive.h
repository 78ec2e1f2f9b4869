/* Tasks as JSON Lines: a line for each task, followed by a line for each of its records. */
#pragma once

#include "google/protobuf/timestamp.pb-c.h"
#include "store/store.h"

#include <stdio.h>

/* Which tasks: those that are named, or else all that meet the rest. Any member may be NULL. */
typedef struct {
    const char *project; /* also applies to those that are named */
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

typedef struct {
    bool requeue;        /* hosts may claim the queued tasks */
    const char *project; /* where every task goes; NULL for the one that its line names */
} ImportOptions;

/* Reads all of `input` before it writes anything. Fails with INVALID_ARGUMENT for a bad line, and
 * with ALREADY_EXISTS for one that contradicts the database, naming the line. After any other
 * fault, the same import again finishes the job. */
bool archive_import(ArchiveCounts *counts, Store *store, FILE *input, ImportOptions options,
                    GError **error);
