/* TaskService/WatchTask. Each round compares what is stored with what was sent, so neither a lost
 * wake-up nor a record that arrives out of order can leave a gap. */
#include "api/handlers.h"
#include "base/fault.h"
#include "message/message.h"
#include "store/history.h"

typedef struct {
    RpcExchange *exchange;
    const char *task_id;
    int first_step;
    Pb__TaskStatus status; /* the last that was sent */
    GHashTable *sent;      /* a number for each record */
} Watch;

static bool send_news(const Watch *watch, Arena *arena, ProtobufCMessage *news, GError **error)
{
    return news && rpc_send(watch->exchange,
                            message_wrap(arena, &pb__watch_task_response__descriptor, news), error);
}

static bool send_new_records(const Watch *watch, Arena *arena, GError **error)
{
    Store *store = call_store(watch->exchange);
    const SqlRows *keys =
        store_list_step_keys(store, arena, watch->task_id, watch->first_step, error);
    for (size_t i = 0; keys && i < keys->count; i++) {
        const SqlValue *key = sql_row(keys, i);
        gint64 number = key[0].integer * 4 + key[1].integer;
        if (g_hash_table_contains(watch->sent, &number))
            continue;
        g_autoptr(Arena) scratch = arena_new();
        if (!send_news(watch, scratch,
                       store_get_step_record(store, scratch, watch->task_id, key, error), error))
            return false;
        g_hash_table_add(watch->sent, g_memdup2(&number, sizeof number));
    }
    return keys != NULL;
}

static bool is_over(Pb__TaskStatus status)
{
    return status > PB__TASK_STATUS__TASK_STATUS_RUNNING;
}

/* The task is read before its records, so a final status comes with all that led to it. */
static bool catch_up(Watch *watch, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__Task *task = store_get_task(call_store(watch->exchange), arena, watch->task_id, error);
    if (!task)
        return false;
    bool goes_first = !watch->status || (task->status != watch->status && !is_over(task->status));
    watch->status = task->status;
    return (!goes_first || send_news(watch, arena, &task->base, error)) &&
           send_new_records(watch, arena, error) &&
           (!is_over(task->status) || send_news(watch, arena, &task->base, error));
}

bool api_watch_task(RpcExchange *exchange, GError **error)
{
    const Pb__WatchTaskRequest *request = rpc_receive(exchange, exchange->arena, error);
    if (!request)
        return !*error && FAULT(error, FAULT_INVALID_ARGUMENT, "the call has no request");
    if (!call_readable_task(exchange, exchange->arena, request->task_id, error))
        return false;

    g_autoptr(GHashTable) sent = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(SqlListener) listener =
        sql_listener_new(call_store(exchange)->bell,
                         arena_printf(exchange->arena, STORE_TOPIC_TASK, request->task_id));
    Watch watch = {.exchange = exchange,
                   .task_id = request->task_id,
                   .first_step = request->first_step,
                   .sent = sent};
    while (catch_up(&watch, error)) {
        if (is_over(watch.status))
            return true;
        if (!call_wait(exchange, listener, DEADLINE_NEVER, error))
            return false;
    }
    return false;
}
