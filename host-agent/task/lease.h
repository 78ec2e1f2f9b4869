/* A thread that keeps telling the cloud that a task is alive, and learns if it is to stop. */
#pragma once

#include "cloud/cloud.h"

typedef struct Lease Lease;

/* Borrows `cloud` until lease_stop. The task may act until `expiry`, and for as long as renewals
 * move it on. With DEADLINE_NEVER, as for a task that did not come from the queue, it may act
 * whatever becomes of the cloud, and only a cancellation stops it. */
Lease *lease_start(Cloud *cloud, const char *task_id, Deadline expiry);
void lease_stop(Lease *lease);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lease, lease_stop)

/* `outer`, but cancelled also when the task must stop acting. One lease guards one deadline. With
 * NULL, it is `outer` itself. */
Deadline lease_guard(Lease *lease, Deadline outer);

/* If it was the lease that cancelled, replaces `*error` with the reason: CANCELLED if somebody
 * asked for it, and UNAVAILABLE if the lease was lost. */
void lease_explain(Lease *lease, GError **error);
