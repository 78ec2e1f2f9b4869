/* The flows that queued tasks carry. They are apart from the tasks, since each may take megabytes.
 */
#pragma once

#include "store/store.h"
#include "whytap/v1/flow.pb-c.h"

/* Call it in the transaction that queues the task. */
bool task_flows_add(Sql *sql, const char *task_id, const Pb__TaskFlow *flow, GError **error);

/* For a task that the caller has just claimed. Sets `flow` to NULL if it has none. */
bool store_read_task_flow(Pb__TaskFlow **flow, Store *store, Arena *arena, const Pb__Task *task,
                          GError **error);

/* Deletes those whose tasks are no longer queued, and so will never be claimed again. */
bool store_delete_used_flows(Store *store, GError **error);
