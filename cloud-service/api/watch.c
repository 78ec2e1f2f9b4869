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

static bool send_event(const Watch *watch, Arena *arena, ProtobufCMessage *event, GError **error)
{
    return event &&
           rpc_send(watch->exchange,
                    message_wrap(arena, &pb__watch_task_response__descriptor, event), error);
}

static bool send_new_records(const Watch *watch, Arena *arena, GError **error)
{
    Store *store = call_store(watch->exchange);
    const SqlRows *keys = store_list_step_keys(store, call_viewer(watch->exchange), arena,
                                               watch->task_id, watch->first_step, error);
    for (size_t i = 0; keys && i < keys->count; i++) {
        const SqlValue *key = sql_row(keys, i);
        gint64 number = key[0].integer * 4 + key[1].integer;
        if (g_hash_table_contains(watch->sent, &number))
            continue;
        g_autoptr(Arena) scratch = arena_new();
        if (!send_event(watch, scratch,
                        store_get_step_record(store, call_viewer(watch->exchange), scratch,
                                              watch->task_id, key, error),
                        error))
            return false;
        g_hash_table_add(watch->sent, g_memdup2(&number, sizeof number));
    }
    return keys != NULL;
}

/* The task is read before its records, so a final status comes with all that led to it. */
static bool catch_up(Watch *watch, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__Task *task = store_get_task(call_store(watch->exchange), call_viewer(watch->exchange),
                                    arena, watch->task_id, error);
    if (!task)
        return false;
    bool goes_first =
        !watch->status || (task->status != watch->status && !event_status_is_final(task->status));
    watch->status = task->status;
    if (goes_first && !send_event(watch, arena, &task->base, error))
        return false;
    if (!send_new_records(watch, arena, error))
        return false;
    if (event_status_is_final(task->status))
        return send_event(watch, arena, &task->base, error);
    return true;
}

bool api_watch_task(RpcExchange *exchange, GError **error)
{
    const Pb__WatchTaskRequest *request = rpc_receive_only_request(exchange, error);
    if (!request)
        return false;
    if (!call_get_task(exchange, request->task_id, error))
        return false;

    g_autoptr(GHashTable) sent = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(SqlListener) listener =
        sql_listener_new(call_store(exchange)->notifier,
                         arena_printf(exchange->arena, STORE_TOPIC_TASK, request->task_id));
    Watch watch = {.exchange = exchange,
                   .task_id = request->task_id,
                   .first_step = request->first_step,
                   .sent = sent};
    while (catch_up(&watch, error)) {
        if (event_status_is_final(watch.status))
            return true;
        if (!call_wait(exchange, listener, DEADLINE_NEVER, error))
            return false;
    }
    return false;
}
