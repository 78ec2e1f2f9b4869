#include "api/call.h"

#include "store/history.h"

/* A page of 4 MiB, both as rows and packed. */
enum { LARGEST_RESPONSE = 8 << 20 };

Api *call_api(const RpcExchange *exchange)
{
    return exchange->context;
}

Store *call_store(const RpcExchange *exchange)
{
    return call_api(exchange)->config.store;
}

const char *call_name(const RpcExchange *exchange)
{
    return ((const Caller *)exchange->caller)->name;
}

Viewer call_viewer(const RpcExchange *exchange)
{
    const Caller *caller = exchange->caller;
    return (Viewer){
        .name = caller->name,
        .project = caller->project,
        .sees_all_hosts = caller->role != ROLE_HOST,
        .cancels_only_own = caller->role == ROLE_SUBMITTER,
    };
}

typedef struct {
    Budget *budget;
    size_t bytes;
} Reservation;

static void release_reservation(void *object)
{
    const Reservation *reservation = object;
    budget_release(reservation->budget, reservation->bytes);
}

void *call_read(RpcExchange *exchange, UnaryHandler *handler, const void *message, GError **error)
{
    Budget *budget = ((const Caller *)exchange->caller)->read_budget;
    if (!budget_reserve(budget, LARGEST_RESPONSE, exchange->deadline, error))
        return NULL;
    void *response = handler(exchange, message, error);
    size_t size = response ? protobuf_c_message_get_packed_size(response) : 0;
    Reservation *kept = ARENA_NEW(exchange->arena, Reservation, 1);
    *kept = (Reservation){budget, MIN(2 * size, LARGEST_RESPONSE)};
    budget_release(budget, LARGEST_RESPONSE - kept->bytes);
    arena_adopt(exchange->arena, kept, release_reservation);
    return response;
}

Pb__Task *call_get_task(RpcExchange *exchange, const char *task_id, GError **error)
{
    if (!event_check_id_field("task_id", task_id, error))
        return NULL;
    return store_get_task(call_store(exchange), call_viewer(exchange), exchange->arena, task_id,
                          error);
}

bool call_check(RpcExchange *exchange, GError **error)
{
    return deadline_check(exchange->deadline, error) && rpc_check_stopping(exchange, error);
}

bool call_wait(RpcExchange *exchange, SqlListener *listener, Deadline until, GError **error)
{
    until = deadline_within(until, CALL_RECHECK_MS);
    for (bool is_time = false; !is_time;) {
        is_time = sql_listener_wait(listener, deadline_within(until, CALL_SLICE_MS)) ||
                  deadline_left_ms(until) == 0;
        if (!call_check(exchange, error))
            return false;
    }
    return true;
}
