/* Submitting and cancelling tasks, and pausing the queue.
 *
 *     submit ─▶ queued ─ claim ─▶ reserved ─ start ─▶ running ─ finish ─▶ its final status
 *                 ▲─────────── expires ┘                 └ expires ─▶ lost ─ finish ┘
 *
 * A task that has started never goes back, so no task runs twice. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/task_service.pb-c.h"

/* Queues the task unless its id is taken. `request` has been checked, and has an id. Fails with
 * ALREADY_EXISTS if the id is a deleted task's, or that of one that asked for something else. */
Pb__Task *store_submit_task(Store *store, Viewer viewer, Arena *arena,
                            const Pb__SubmitTaskRequest *request, GError **error);

/* Changes only a task that is queued, or whose host may still be acting. */
bool store_cancel_task(Store *store, Viewer viewer, const char *task_id, GError **error);

/* While the queue is paused, no task of any project is claimed or started. Running ones go on. */
bool store_set_queue_paused(Store *store, bool is_paused, GError **error);
bool store_read_queue_paused(bool *is_paused, Store *store, GError **error);

/* Cancels every queued task, and gives a row for each, which starts with its id. */
const SqlRows *store_cancel_queued_tasks(Store *store, Viewer viewer, Arena *arena,
                                         const char *summary, GError **error);
