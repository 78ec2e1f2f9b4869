#include "api/call.h"

#include "base/fault.h"
#include "event/reason.h"
#include "store/history.h"

Api *call_api(const RpcExchange *exchange)
{
    return exchange->context;
}

Store *call_store(const RpcExchange *exchange)
{
    return call_api(exchange)->parts.store;
}

const char *call_name(const RpcExchange *exchange)
{
    return ((const Caller *)exchange->caller)->name;
}

const char *call_readable_host(const RpcExchange *exchange)
{
    return ((const Caller *)exchange->caller)->role == ROLE_HOST ? call_name(exchange) : NULL;
}

bool call_check_task_id(const char *task_id, GError **error)
{
    if (event_check_id(task_id, error))
        return true;
    g_prefix_error(error, "task_id ");
    return false;
}

Pb__Task *call_readable_task(RpcExchange *exchange, Arena *arena, const char *task_id,
                             GError **error)
{
    if (!call_check_task_id(task_id, error))
        return NULL;
    Pb__Task *task = store_get_task(call_store(exchange), arena, task_id, error);
    const char *host = call_readable_host(exchange);
    if (task && host && !g_str_equal(task->host, host)) {
        g_set_error(error, fault_quark(), FAULT_PERMISSION_DENIED,
                    "task %s is not this host's; a reader's token can read it", task_id);
        fault_set_reason(error, REASON_TASK_NOT_OWNED);
        return NULL;
    }
    return task;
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
