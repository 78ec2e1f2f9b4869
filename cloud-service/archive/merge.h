/* Brings one task of a file into the database, which may have an earlier or a later state of it.
 * Each function fails with ALREADY_EXISTS where the two contradict each other. Private to this
 * folder. */
#pragma once

#include "archive/archive.h"
#include "store/dump.h"

typedef struct Merge Merge;

/* With `is_dry_run`, the merge only looks for contradictions. It lives in `arena`, as `head` must.
 */
Merge *merge_begin(Store *store, Arena *arena, const Pb__TaskHead *head, bool is_dry_run,
                   GError **error);

bool merge_record(Merge *merge, const Event *event, GError **error);

/* Counts the task as added, updated or unchanged. */
bool merge_end(ArchiveCounts *counts, Merge *merge, GError **error);
