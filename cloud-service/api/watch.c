/* TaskService/WatchTask. */
#include "api/handlers.h"
#include "whytap/v1/task_service.pb-c.h"

/* A stream may hold one record of this size without a reservation. */
enum { SMALL_RECORD = 64 << 10 };

typedef struct {
    RpcExchange *exchange;
    TaskFeed *feed;
    FeedPosition position;
    int first_step;
    Pb__TaskStatus status;      /* the last that was sent */
    int awaiting_approval_step; /* likewise */
} Watch;

static bool send_record(const Watch *watch, RecordKey key, GError **error)
{
    g_autoptr(GBytes) record = task_feed_record(watch->feed, key, error);
    if (!record)
        return false;
    size_t size = g_bytes_get_size(record);
    if (size <= SMALL_RECORD)
        return rpc_send_packed(watch->exchange, record, error);

    Budget *budget = ((const Caller *)watch->exchange->caller)->read_budget;
    if (!budget_try_reserve(budget, size)) {
        g_clear_pointer(&record, g_bytes_unref); /* it must not be held while there is no room */
        if (!budget_reserve(budget, size, watch->exchange->deadline, error))
            return false;
        record = task_feed_record(watch->feed, key, error);
    }
    bool is_sent = record && rpc_send_packed(watch->exchange, record, error);
    budget_release(budget, size);
    return is_sent;
}

/* The task goes first when the watch begins or the task changes, and last when it is over. */
static bool send_update(Watch *watch, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    FeedUpdate update;
    if (!task_feed_read(&update, &watch->position, watch->feed, call_viewer(watch->exchange), arena,
                        error))
        return false;
    bool is_final = event_status_is_final(update.status);
    bool has_changed = update.status != watch->status ||
                       update.awaiting_approval_step != watch->awaiting_approval_step;
    bool goes_first = !watch->status || (has_changed && !is_final);
    watch->awaiting_approval_step = update.awaiting_approval_step;
    watch->status = update.status;
    if (goes_first && !rpc_send_packed(watch->exchange, update.task, error))
        return false;
    for (guint i = 0; i < update.records->len; i++) {
        RecordKey key = g_array_index(update.records, RecordKey, i);
        if (key.step_index >= watch->first_step && !send_record(watch, key, error))
            return false;
    }
    if (is_final)
        return rpc_send_packed(watch->exchange, update.task, error);
    return true;
}

static bool await_update(const Watch *watch, GError **error)
{
    while (call_check(watch->exchange, error)) {
        if (task_feed_wait(watch->feed, watch->position, CALL_SLICE_MS))
            return true;
    }
    return false;
}

bool api_watch_task(RpcExchange *exchange, GError **error)
{
    const Pb__WatchTaskRequest *request = rpc_receive_only_request(exchange, error);
    if (!request)
        return false;
    if (!event_check_id_field("task_id", request->task_id, error))
        return false;
    /* A feed's errors are the same for all its watchers, and could tell of another project's task.
     */
    if (!viewer_check_task(call_viewer(exchange), call_store(exchange), request->task_id, error))
        return false;

    g_autoptr(TaskFeed) feed = task_feed_join(call_api(exchange)->feeds, request->task_id);
    Watch watch = {.exchange = exchange, .feed = feed, .first_step = request->first_step};
    while (send_update(&watch, error)) {
        if (event_status_is_final(watch.status))
            return true;
        if (!await_update(&watch, error))
            return false;
    }
    return false;
}
