/* A number of bytes that threads reserve before they buffer them. Waiters are served in order. */
#pragma once

#include "base/deadline.h"

/* Any number of threads may use one at once. */
typedef struct Budget Budget;

/* Whatever is reserved here is also reserved in `parent`, which may be NULL. */
Budget *budget_new(size_t capacity, Budget *parent);

/* Nothing may be reserved. */
void budget_free(Budget *budget);

/* Waits for room, or fails as deadline_check does. More than the capacity is granted once nothing
 * else is reserved. To avoid a deadlock, do not wait while holding a reservation. */
bool budget_reserve(Budget *budget, size_t bytes, Deadline deadline, GError **error);

/* Reserves only if there is room now, and nobody is waiting. */
bool budget_try_reserve(Budget *budget, size_t bytes);

/* Whether the queue is slow, and so long that its waiters together hold more than the capacity
 * while they wait. The parent's queue does not count. */
bool budget_is_overloaded(Budget *budget, size_t bytes_per_waiter);

/* Counts bytes that are already in memory, even beyond the capacity. */
void budget_overdraw(Budget *budget, size_t bytes);

void budget_release(Budget *budget, size_t bytes);
