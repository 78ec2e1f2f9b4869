/* Reads a Report stream's requests within its token's memory budget. Private to this folder.
 *
 * gRPC does not tell a message's size until all of it is buffered. So before the reader lets a
 * request in, it reserves what the stream's recent ones took, and it corrects that before it
 * unpacks. While the budget is spent it reads nothing, and flow control stops the sender. */
#pragma once

#include "api/budget.h"
#include "api/memory_shares.h"
#include "api/memory_watchdog.h"
#include "event/event.h"
#include "rpc/handler.h"

typedef struct {
    RpcExchange *exchange;
    Budget *budget;
    size_t expected;   /* the next request's size, as a guess */
    size_t reserved;   /* for the next request */
    bool is_requested; /* gRPC has been told to let it in */
    bool has_read;
    atomic_bool *is_unreserved; /* the watchdog's flag */
} EventReader;

MemoryWatchdog *event_reader_start_watchdog(MemoryShares shares);

EventReader event_reader_new(RpcExchange *exchange, Budget *budget, MemoryWatchdog *watchdog);
void event_reader_clear(EventReader *reader);

/* Waits until the next request, or the stream's end, has arrived and has its memory. The caller
 * must hold no reservation of its own. For a stream's first request, it fails with
 * RESOURCE_EXHAUSTED while too many of its token's streams wait. */
bool event_reader_await(EventReader *reader, GError **error);

/* Whether that is so within `wait_ms`. It does not wait for the budget. */
bool event_reader_poll(EventReader *reader, gint64 wait_ms);

/* After either of those: rpc_receive. Adds to `*reserved` the bytes that the caller must release.
 */
const Event *event_reader_take(size_t *reserved, EventReader *reader, Arena *arena, GError **error);
