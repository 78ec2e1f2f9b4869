/* Ends streams when a burst on them outruns the memory budget.
 *
 * A stream that waits for a small or late request has reserved little, yet gRPC takes all of that
 * request whatever its size. gRPC's own quota reacts seconds too late if many streams do so at
 * once. The sender opens a new stream, whose first request must wait for a full reservation.
 *
 * If one owner has many such streams, only its own are ended at first. Otherwise all are. */
#pragma once

#include "base/arena.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Any number of threads may use one at once. */
typedef struct MemoryWatchdog MemoryWatchdog;

typedef struct {
    size_t growth_limit; /* how much the heap may grow in a short time */
    guint few_streams;   /* so many cannot cause a burst */
    size_t (*heap_size)(void);
    void (*end_stream)(void *stream);
} MemoryWatchdogSettings;

MemoryWatchdog *memory_watchdog_start(MemoryWatchdogSettings settings);

/* No stream may be watched. */
void memory_watchdog_stop(MemoryWatchdog *watchdog);

/* Watches `stream` for as long as `arena` lives. It can be ended only while the flag that this
 * returns is set, which the caller does while a request may arrive with no reservation. */
atomic_bool *memory_watchdog_watch(MemoryWatchdog *watchdog, Arena *arena, const void *owner,
                                   void *stream);

/* The bytes that malloc has handed out. 0 where the C library does not tell. */
size_t memory_watchdog_heap_size(void);
