#include "task/lease.h"

#include "base/fault.h"
#include "base/retry.h"
#include "message/message.h"

#include <stdatomic.h>
#include <time.h>

enum { LONGEST_LEASE_MS = 3600 * 1000 };

struct Lease {
    Cloud *cloud;
    char *task_id;
    bool is_binding;
    Deadline outer;
    GThread *thread;
    _Atomic gint64 expiry_ms; /* by now_ms */
    atomic_bool is_cancelled;
    atomic_bool is_lost; /* for good, even if a renewal should succeed later */
    atomic_bool stopping;
};

/* Unlike a Deadline's clock, this one runs on while the machine sleeps, as the cloud's does. */
static gint64 now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (gint64)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_lost(Lease *lease)
{
    if (now_ms() >= lease->expiry_ms)
        lease->is_lost = true;
    return lease->is_lost;
}

static bool is_over(void *context)
{
    Lease *lease = context;
    return lease->stopping || lease->is_cancelled || is_lost(lease);
}

/* The lease counts from before the request, so it ends here no later than in the cloud. */
static bool renew(Lease *lease, Deadline until, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__RenewLeaseRequest *request = message_new(arena, &pb__renew_lease_request__descriptor);
    request->task_id = lease->task_id;
    /* The answer must come while the lease lasts, and a call that hangs must leave time for
     * another. */
    gint64 sent_at = now_ms();
    gint64 left_ms = CLAMP(lease->expiry_ms - sent_at, 0, LONGEST_LEASE_MS);
    request->wait_ms = (guint32)(left_ms / 4);
    const Pb__RenewLeaseResponse *response =
        CLOUD_CALL(lease->cloud, arena, RenewLease, renew_lease, request,
                   deadline_within(until, left_ms / 2 + 1), error);
    if (!response)
        return false;
    if (lease->is_binding)
        lease->expiry_ms = sent_at + response->lease_ms;
    lease->is_cancelled = response->cancel_requested;
    return true;
}

static void *keep(void *context)
{
    Lease *lease = context;
    const Deadline until = {G_MAXINT64, is_over, lease};
    Retry retry = {.first_ms = 50, .longest_ms = 1000};
    while (!is_over(lease)) {
        g_autoptr(GError) fault = NULL;
        if (renew(lease, until, &fault))
            retry.count = 0;
        else if (lease->is_binding && fault_is(fault, FAULT_FAILED_PRECONDITION))
            lease->is_lost = true;
        else
            retry_wait(&retry, until, RETRY_BY_POLICY);
    }
    return NULL;
}

Lease *lease_start(Cloud *cloud, const char *task_id, Deadline expiry)
{
    Lease *lease = g_new0(Lease, 1);
    lease->cloud = cloud;
    lease->task_id = g_strdup(task_id);
    lease->is_binding = expiry.at != DEADLINE_NEVER.at;
    lease->expiry_ms = now_ms() + deadline_left_ms(expiry);
    lease->thread = g_thread_new("lease", keep, lease);
    return lease;
}

void lease_stop(Lease *lease)
{
    lease->stopping = true;
    g_thread_join(lease->thread);
    g_free(lease->task_id);
    g_free(lease);
}

static bool must_stop(void *context)
{
    Lease *lease = context;
    return is_over(lease) ||
           (lease->outer.cancelled && lease->outer.cancelled(lease->outer.context));
}

Deadline lease_guard(Lease *lease, Deadline outer)
{
    if (!lease)
        return outer;
    lease->outer = outer;
    return (Deadline){outer.at, must_stop, lease};
}

void lease_explain(Lease *lease, GError **error)
{
    if (!is_over(lease))
        return;
    g_clear_error(error);
    if (lease->is_cancelled)
        g_set_error(error, fault_quark(), FAULT_CANCELLED, "an operator cancelled it");
    else
        g_set_error(error, fault_quark(), FAULT_UNAVAILABLE,
                    "the host could not renew its lease with the cloud, so it stopped acting");
}
