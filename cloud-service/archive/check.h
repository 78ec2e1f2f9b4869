/* What a task's lines must be like, whatever the database holds. Each function fails with
 * INVALID_ARGUMENT. Private to this folder. */
#pragma once

#include "store/dump.h"

/* Also fills in what may be left out. */
bool check_head(Pb__TaskHead *head, GError **error);

/* `keys` is the set of the keys of the task's earlier records, and gets this one's. */
bool check_record(GHashTable *keys, Arena *arena, const Pb__Task *task, const Event *event,
                  GError **error);

/* After the last of `count` records. */
bool check_count(const Pb__TaskHead *head, guint count, GError **error);
