#include "api/budget.h"

#include "base/monitor.h"

/* There may be thousands of waiters, so each checks its deadline only this often. */
enum { CHECK_EVERY_MS = 500 };

/* A burst of small reservations makes a long queue too, but one that moves faster than this. */
enum { SLOW_QUEUE_MS = 1000 };

struct Budget {
    Budget *parent;
    size_t capacity;
    Monitor monitor; /* guards what follows */
    size_t reserved;
    GQueue waiters;
};

/* Each has a monitor of its own, so that a release wakes only those that it serves. */
typedef struct {
    size_t bytes;
    gint64 since; /* on g_get_monotonic_time's clock */
    Monitor monitor;
    bool is_granted;
} Waiter;

Budget *budget_new(size_t capacity, Budget *parent)
{
    Budget *budget = g_new0(Budget, 1);
    budget->parent = parent;
    budget->capacity = capacity;
    monitor_init(&budget->monitor);
    return budget;
}

void budget_free(Budget *budget)
{
    g_assert(budget->reserved == 0);
    monitor_clear(&budget->monitor);
    g_free(budget);
}

static bool has_room(const Budget *budget, size_t bytes)
{
    return budget->reserved == 0 || budget->reserved + bytes <= budget->capacity;
}

/* With the budget's lock held. */
static void grant_waiters(Budget *budget)
{
    for (Waiter *next; (next = g_queue_peek_head(&budget->waiters));) {
        if (!has_room(budget, next->bytes))
            return;
        g_queue_pop_head(&budget->waiters);
        budget->reserved += next->bytes;
        MONITOR_HOLD(&next->monitor);
        next->is_granted = true;
        monitor_notify(&next->monitor);
    }
}

/* The functions that end in _here leave the parent alone. */

static bool try_reserve_here(Budget *budget, size_t bytes)
{
    MONITOR_HOLD(&budget->monitor);
    if (!g_queue_is_empty(&budget->waiters) || !has_room(budget, bytes))
        return false;
    budget->reserved += bytes;
    return true;
}

static void release_here(Budget *budget, size_t bytes)
{
    MONITOR_HOLD(&budget->monitor);
    budget->reserved -= bytes;
    grant_waiters(budget);
}

static void join_queue(Budget *budget, Waiter *waiter)
{
    MONITOR_HOLD(&budget->monitor);
    g_queue_push_tail(&budget->waiters, waiter);
    grant_waiters(budget);
}

/* Gives the bytes back if they were granted meanwhile. */
static void leave_queue(Budget *budget, Waiter *waiter)
{
    MONITOR_HOLD(&budget->monitor);
    if (!g_queue_remove(&budget->waiters, waiter))
        budget->reserved -= waiter->bytes;
    grant_waiters(budget);
}

static bool await_grant(Waiter *waiter)
{
    Deadline until = deadline_within(DEADLINE_NEVER, CHECK_EVERY_MS);
    MONITOR_HOLD(&waiter->monitor);
    while (!waiter->is_granted && monitor_wait(&waiter->monitor, until))
        ;
    return waiter->is_granted;
}

static bool reserve_here(Budget *budget, size_t bytes, Deadline deadline, GError **error)
{
    Waiter waiter = {.bytes = bytes, .since = g_get_monotonic_time()};
    monitor_init(&waiter.monitor);
    join_queue(budget, &waiter);
    bool is_in_time = true;
    while (is_in_time && !await_grant(&waiter))
        is_in_time = deadline_check(deadline, error);
    if (!is_in_time)
        leave_queue(budget, &waiter);
    monitor_clear(&waiter.monitor);
    return is_in_time;
}

bool budget_reserve(Budget *budget, size_t bytes, Deadline deadline, GError **error)
{
    if (!reserve_here(budget, bytes, deadline, error))
        return false;
    if (budget->parent && !budget_reserve(budget->parent, bytes, deadline, error)) {
        release_here(budget, bytes);
        return false;
    }
    return true;
}

bool budget_try_reserve(Budget *budget, size_t bytes)
{
    if (!try_reserve_here(budget, bytes))
        return false;
    if (budget->parent && !budget_try_reserve(budget->parent, bytes)) {
        release_here(budget, bytes);
        return false;
    }
    return true;
}

bool budget_is_overloaded(Budget *budget, size_t bytes_per_waiter)
{
    MONITOR_HOLD(&budget->monitor);
    if (budget->waiters.length * bytes_per_waiter <= budget->capacity)
        return false;
    const Waiter *first = g_queue_peek_head(&budget->waiters);
    return deadline_elapsed_ms(first->since) >= SLOW_QUEUE_MS;
}

void budget_overdraw(Budget *budget, size_t bytes)
{
    for (; budget; budget = budget->parent) {
        MONITOR_HOLD(&budget->monitor);
        budget->reserved += bytes;
    }
}

void budget_release(Budget *budget, size_t bytes)
{
    for (; budget && bytes > 0; budget = budget->parent)
        release_here(budget, bytes);
}
