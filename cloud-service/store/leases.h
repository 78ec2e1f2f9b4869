/* The leases under which tasks run, and what happens when a lease or a deadline runs out.
 * store/queue.h has a task's states. */
#pragma once

#include "store/viewer.h"

/* Fails with FAILED_PRECONDITION if the claim is gone. */
bool store_start_task(Store *store, Viewer viewer, const char *task_id, const char *claim_id,
                      gint64 lease_ms, GError **error);

/* Notes that the host is alive, and extends the task's lease if it has one. Fails with
 * FAILED_PRECONDITION unless the task is running on that host. A lost task that never had a lease
 * becomes RUNNING again, and a deleted one counts as cancelled. */
bool store_renew_lease(bool *cancel_requested, Store *store, Viewer viewer, const char *task_id,
                       gint64 lease_ms, GError **error);

/* Frees the claims whose time is up, and marks as lost the running tasks whose lease is, or that
 * have none and have been silent for `silence_ms`. */
bool store_expire_leases(Store *store, gint64 silence_ms, GError **error);

/* Ends the queued tasks whose start_by has passed. None of them can start meanwhile. */
bool store_fail_overdue_tasks(Store *store, GError **error);

/* Repairs what a database clock that was set back leaves behind.
 *
 * - A claim that ends later than `lease_ms` from now is cut to that. One that ends early is
 *   harmless.
 * - A lease is cut likewise, which leaves a live host time to renew it. Another replica may grant
 *   longer leases, so this applies only if it was renewed over a minute in the future, or ends in
 *   over two hours, which is twice the longest.
 * - A task that was queued in the future is dated now, or every newer one would overtake it. */
bool store_clamp_leases(Store *store, gint64 lease_ms, GError **error);
