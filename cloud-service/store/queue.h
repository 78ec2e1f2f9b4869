/* The queue, and the leases under which tasks run.
 *
 *     submit ─▶ queued ─ claim ─▶ reserved ─ start ─▶ running ─ finish ─▶ its final status
 *                 ▲─────────── expires ┘                 └ expires ─▶ lost ─ finish ┘
 *
 * A task that has started never goes back, so no task runs twice. */
#pragma once

#include "store/store.h"
#include "whytap/v1/task_service.pb-c.h"

/* Queues the task unless its id is taken. `request` has been checked, and has an id. Fails with
 * ALREADY_EXISTS if the id is a deleted task's, or that of one that asked for something else. */
Pb__Task *store_submit_task(Store *store, Arena *arena, const Pb__SubmitTaskRequest *request,
                            GError **error);

/* Reserves the oldest task that suits the device, for `milliseconds`. NULL with no error if there
 * is none. */
Pb__Task *store_claim_task(Store *store, Arena *arena, const Pb__Device *device,
                           const char *claim_id, gint64 milliseconds, GError **error);

/* Fails with FAILED_PRECONDITION if the claim is gone. */
bool store_start_task(Store *store, const char *task_id, const char *claim_id, const char *host,
                      gint64 lease_ms, GError **error);

/* Notes that the host is alive, and extends the task's lease if it has one. Fails with
 * FAILED_PRECONDITION unless the task is running on that host, or is one with no lease that was
 * taken for lost, and now runs again. */
bool store_renew_lease(bool *cancel_requested, Store *store, const char *task_id, const char *host,
                       gint64 lease_ms, GError **error);

/* Changes only a task that is queued, or whose host may still be acting. */
bool store_cancel_task(Store *store, const char *task_id, GError **error);

/* Frees the claims whose time is up, and marks as lost the running tasks whose lease is, or that
 * have none and have been silent for `silence_ms`. */
bool store_expire_leases(Store *store, gint64 silence_ms, GError **error);

/* Makes what was given before the database's clock was set back end in `lease_ms`, which leaves a
 * live host time to renew it. That is any longer claim, since one that ends early costs nothing. A
 * longer lease may be another replica's, so it must have been renewed over a minute from now, or
 * end in over two hours, which is twice the longest. A queued task from the future is dated now, or
 * every newer one would go before it. */
bool store_rein_in_leases(Store *store, gint64 lease_ms, GError **error);
