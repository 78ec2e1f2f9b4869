/* Deletion. Only a task's id stays, so that late events cannot bring the task back. */
#pragma once

#include "store/viewer.h"

/* Also frees the prompts and pictures that no other task has. Fails with NOT_FOUND. */
bool store_delete_task(Store *store, Viewer viewer, const char *task_id, GError **error);

/* Deletes up to `limit` tasks that are over, and that nothing has been heard of for `age_ms`.
 * Returns how many, or -1 on a fault. */
int store_delete_old_tasks(Store *store, gint64 age_ms, int limit, GError **error);

/* The same, but it deletes only the tasks' screenshots. */
int store_delete_old_screenshots(Store *store, gint64 age_ms, int limit, GError **error);
