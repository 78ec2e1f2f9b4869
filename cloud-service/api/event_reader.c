#include "api/event_reader.h"

enum {
    /* gRPC buffers this much of every stream anyway. */
    STREAM_WINDOW = 64 << 10,
    SHORTEST_HOLD_MS = 1000,
    SLOW_BYTES_PER_MS = 400,
};

EventReader event_reader_new(RpcExchange *exchange, Budget *budget)
{
    return (EventReader){.exchange = exchange, .budget = budget, .expected = EVENT_LARGE_LIMIT};
}

static void release(EventReader *reader)
{
    budget_release(reader->budget, reader->reserved);
    reader->reserved = 0;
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
    reader->reserved = bytes;
    return true;
}

static bool try_reservation(EventReader *reader, size_t bytes)
{
    if (bytes <= reader->reserved)
        return true;
    if (!budget_try_reserve(reader->budget, bytes - reader->reserved))
        return false;
    reader->reserved = bytes;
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
    if (!reader->is_requested && !await_reservation(reader, reader->expected, error))
        return false;
    reader->is_requested = true;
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
    reader->is_requested = true;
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
    release(reader);
    *reserved += size;

    /* The first guess rests on nothing. Later ones remember a large request for a few more. */
    size_t remembered = reader->has_read ? reader->expected / 2 : 0;
    reader->expected = MIN(MAX(size, remembered), EVENT_LARGE_LIMIT);
    reader->has_read = true;
    reader->is_requested = false;
    return event;
}
