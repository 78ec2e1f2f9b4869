#include "api/event_reader.h"

enum {
    /* gRPC buffers this much of every stream anyway. */
    STREAM_WINDOW = 64 << 10,
    /* With its connection's read buffer, and the call's own state. */
    WAITING_STREAM_BYTES = 2 * STREAM_WINDOW,
    /* No valid request is many times as large as this. */
    AMPLE_RESERVATION = EVENT_LARGE_LIMIT / 3,
    SHORTEST_HOLD_MS = 1000,
    SLOW_BYTES_PER_MS = 400,
};

#define TOO_MANY_SENDERS                                                                  \
    "too many streams are sending large events for the service's memory (--buffer-mib); " \
    "send the unacknowledged events again on a new stream"

static void end_stream(void *exchange)
{
    rpc_cancel(exchange, FAULT_RESOURCE_EXHAUSTED, TOO_MANY_SENDERS);
}

MemoryWatchdog *event_reader_start_watchdog(MemoryShares shares)
{
    return memory_watchdog_start((MemoryWatchdogSettings){
        .growth_limit = shares.grpc + shares.reports,
        .few_streams = shares.token_reports / EVENT_LARGE_LIMIT,
        .heap_size = memory_watchdog_heap_size,
        .end_stream = end_stream,
    });
}

EventReader event_reader_new(RpcExchange *exchange, Budget *budget, MemoryWatchdog *watchdog)
{
    return (EventReader){
        .exchange = exchange,
        .budget = budget,
        .expected = EVENT_LARGE_LIMIT,
        .is_unreserved = memory_watchdog_watch(watchdog, exchange->arena, budget, exchange),
    };
}

static void set_state(EventReader *reader, size_t reserved, bool is_requested)
{
    reader->reserved = reserved;
    reader->is_requested = is_requested;
    *reader->is_unreserved = is_requested && reserved < AMPLE_RESERVATION;
}

static void release(EventReader *reader)
{
    budget_release(reader->budget, reader->reserved);
    set_state(reader, 0, reader->is_requested);
}

void event_reader_clear(EventReader *reader)
{
    release(reader);
}

static bool await_reservation(EventReader *reader, size_t bytes, GError **error)
{
    if (bytes <= reader->reserved)
        return true;
    release(reader);
    if (!budget_reserve(reader->budget, bytes, reader->exchange->deadline, error))
        return false;
    set_state(reader, bytes, reader->is_requested);
    return true;
}

static bool should_stop_waiting(void *context)
{
    const EventReader *reader = context;
    return !deadline_check(reader->exchange->deadline, NULL) ||
           budget_is_overloaded(reader->budget, WAITING_STREAM_BYTES);
}

/* Waiting streams take memory too, so their number is limited. Only a stream that has not begun is
 * refused, since a host sends its whole batch again and might otherwise never finish one. */
static bool await_first_reservation(EventReader *reader, GError **error)
{
    const Deadline deadline = {G_MAXINT64, should_stop_waiting, reader};
    if (should_stop_waiting(reader) ||
        !budget_reserve(reader->budget, reader->expected, deadline, NULL)) {
        if (!deadline_check(reader->exchange->deadline, error))
            return false;
        return FAULT(error, FAULT_RESOURCE_EXHAUSTED, TOO_MANY_SENDERS);
    }
    set_state(reader, reader->expected, false);
    return true;
}

static bool try_reservation(EventReader *reader, size_t bytes)
{
    if (bytes <= reader->reserved)
        return true;
    if (!budget_try_reserve(reader->budget, bytes - reader->reserved))
        return false;
    set_state(reader, bytes, reader->is_requested);
    return true;
}

/* How long the reservation is kept for a request that may be on its way: as long as that would take
 * on a slow link. After that the stream counts as idle, and holds none. */
static gint64 hold_ms(const EventReader *reader)
{
    if (reader->reserved <= STREAM_WINDOW)
        return 0;
    return MAX((gint64)reader->reserved / SLOW_BYTES_PER_MS, SHORTEST_HOLD_MS);
}

bool event_reader_await(EventReader *reader, GError **error)
{
    if (!reader->has_read && !await_first_reservation(reader, error))
        return false;
    if (!reader->is_requested && !await_reservation(reader, reader->expected, error))
        return false;
    set_state(reader, reader->reserved, true);
    if (!rpc_poll_request(reader->exchange, hold_ms(reader))) {
        release(reader);
        if (!rpc_await_request(reader->exchange, error))
            return false;
    }
    return await_reservation(reader, rpc_request_size(reader->exchange), error);
}

bool event_reader_poll(EventReader *reader, gint64 wait_ms)
{
    if (!reader->is_requested && !try_reservation(reader, reader->expected))
        return false;
    set_state(reader, reader->reserved, true);
    if (!rpc_poll_request(reader->exchange, wait_ms))
        return false;
    return try_reservation(reader, rpc_request_size(reader->exchange));
}

const Event *event_reader_take(size_t *reserved, EventReader *reader, Arena *arena, GError **error)
{
    const Event *event = rpc_receive(reader->exchange, arena, error);
    size_t size = event ? protobuf_c_message_get_packed_size(&event->base) : 0;
    /* A compressed request is larger than it was on the wire. */
    budget_overdraw(reader->budget, size);
    set_state(reader, reader->reserved, false);
    release(reader);
    *reserved += size;

    /* The first guess rests on nothing. Later ones remember a large request for a few more. */
    size_t remembered = reader->has_read ? reader->expected / 2 : 0;
    reader->expected = MIN(MAX(size, remembered), EVENT_LARGE_LIMIT);
    reader->has_read = true;
    return event;
}
