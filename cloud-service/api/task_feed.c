#include "api/task_feed.h"

#include "api/budget.h"
#include "base/fault.h"
#include "base/monitor.h"
#include "message/message.h"
#include "rpc/handler.h"
#include "store/history.h"
#include "store/waiting.h"

#include <stdatomic.h>

enum {
    POLL_MS = 5000,         /* in case a notification was lost */
    CACHE_BYTES = 16 << 20, /* of the records of all feeds */
};

struct TaskFeeds {
    Store *store;
    Budget *cache_budget;
    Monitor monitor;
    GHashTable *by_task;
};

struct TaskFeed {
    TaskFeeds *feeds;
    char *task_id;
    atomic_uint watchers; /* changed under the lock of `feeds` */
    SqlListener *listener;
    _Atomic gint64 read_at; /* when the last read began, by the monotonic clock */

    /* Held during any query, so that a watcher that needs the same one finds its result. Take it
     * before `state`. */
    Monitor reading;
    GHashTable *known; /* the key_number of each of `records` */
    GHashTable
        *cache; /* packed records, by key_number; emptied by a read that finds the task idle */
    size_t cache_bytes;

    Monitor state;     /* guards what follows */
    bool has_listener; /* a watcher is waiting on `listener` */
    guint64 version;
    GError *error;
    Pb__TaskStatus status;
    int awaiting_approval_step;
    char *project, *host;
    GBytes *task;
    GArray *records; /* of RecordKey, in the order in which they were found */
};

TaskFeeds *task_feeds_new(Store *store)
{
    TaskFeeds *feeds = g_new0(TaskFeeds, 1);
    feeds->store = store;
    feeds->cache_budget = budget_new(CACHE_BYTES, NULL);
    feeds->by_task = g_hash_table_new(g_str_hash, g_str_equal);
    monitor_init(&feeds->monitor);
    return feeds;
}

void task_feeds_free(TaskFeeds *feeds)
{
    monitor_clear(&feeds->monitor);
    g_hash_table_unref(feeds->by_task);
    budget_free(feeds->cache_budget);
    g_free(feeds);
}

static gint64 key_number(RecordKey key)
{
    return (gint64)key.step_index * STORE_STEP_KINDS + key.kind;
}

static TaskFeed *feed_new(TaskFeeds *feeds, const char *task_id)
{
    g_autofree char *topic = g_strdup_printf(STORE_TOPIC_TASK, task_id);
    TaskFeed *feed = g_new0(TaskFeed, 1);
    feed->feeds = feeds;
    feed->task_id = g_strdup(task_id);
    feed->listener = sql_listener_new(feeds->store->notifier, topic);
    feed->known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    feed->cache =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_bytes_unref);
    feed->records = g_array_new(FALSE, FALSE, sizeof(RecordKey));
    monitor_init(&feed->reading);
    monitor_init(&feed->state);
    return feed;
}

static void empty_cache(TaskFeed *feed)
{
    g_hash_table_remove_all(feed->cache);
    budget_release(feed->feeds->cache_budget, feed->cache_bytes);
    feed->cache_bytes = 0;
}

void task_feed_leave(TaskFeed *feed)
{
    MONITOR_HOLD(&feed->feeds->monitor);
    if (--feed->watchers > 0)
        return;
    g_hash_table_remove(feed->feeds->by_task, feed->task_id);
    empty_cache(feed);
    monitor_clear(&feed->state);
    monitor_clear(&feed->reading);
    g_array_unref(feed->records);
    g_bytes_unref(feed->task);
    g_clear_error(&feed->error);
    g_hash_table_unref(feed->cache);
    g_hash_table_unref(feed->known);
    sql_listener_free(feed->listener);
    g_free(feed->host);
    g_free(feed->project);
    g_free(feed->task_id);
    g_free(feed);
}

static GBytes *pack_event(Arena *arena, ProtobufCMessage *event)
{
    return rpc_pack(message_wrap(arena, &pb__watch_task_response__descriptor, event));
}

/* Takes over `error`. */
static void publish_error(TaskFeed *feed, GError *error)
{
    MONITOR_HOLD(&feed->state);
    g_clear_error(&feed->error);
    feed->error = error;
    feed->version++;
    monitor_notify(&feed->state);
}

static void publish(TaskFeed *feed, Arena *arena, Pb__Task *task, const SqlRows *keys)
{
    MONITOR_HOLD(&feed->state);
    guint former_count = feed->records->len;
    for (size_t i = 0; i < keys->count; i++) {
        RecordKey key = {(int)sql_row(keys, i)[0].integer, (int)sql_row(keys, i)[1].integer};
        gint64 number = key_number(key);
        if (g_hash_table_add(feed->known, g_memdup2(&number, sizeof number)))
            g_array_append_val(feed->records, key);
    }
    if (task->status != feed->status ||
        task->awaiting_approval_step != feed->awaiting_approval_step ||
        feed->records->len > former_count) {
        feed->version++;
        monitor_notify(&feed->state);
    }
    g_clear_error(&feed->error);
    feed->status = task->status;
    feed->awaiting_approval_step = task->awaiting_approval_step;
    g_free(feed->project);
    feed->project = g_strdup(task->project);
    g_free(feed->host);
    feed->host = g_strdup(task->host);
    g_bytes_unref(feed->task);
    feed->task = pack_event(arena, &task->base);
}

/* The task is read before its records, so a final status comes with all that led to it. */
static bool read_store(TaskFeed *feed, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Store *store = feed->feeds->store;
    Pb__Task *task = store_get_task(store, VIEWER_SERVICE, arena, feed->task_id, error);
    if (!task)
        return false;
    if (!store_explain_waiting(store, VIEWER_SERVICE, arena, &task, 1, error))
        return false;
    const SqlRows *keys =
        store_list_step_keys(store, VIEWER_SERVICE, arena, feed->task_id, 1, error);
    if (!keys)
        return false;
    publish(feed, arena, task, keys);
    return true;
}

/* Reads the store, unless another watcher's read began while this one waited for the lock. */
static void refresh(TaskFeed *feed)
{
    gint64 asked_at = g_get_monotonic_time();
    MONITOR_HOLD(&feed->reading);
    if (feed->read_at > asked_at)
        return;
    feed->read_at = g_get_monotonic_time();
    GError *error = NULL;
    if (!read_store(feed, &error))
        publish_error(feed, error);
}

static TaskFeed *find_or_add(TaskFeeds *feeds, const char *task_id)
{
    MONITOR_HOLD(&feeds->monitor);
    TaskFeed *feed = g_hash_table_lookup(feeds->by_task, task_id);
    if (!feed) {
        feed = feed_new(feeds, task_id);
        g_hash_table_insert(feeds->by_task, feed->task_id, feed);
    }
    feed->watchers++;
    return feed;
}

TaskFeed *task_feed_join(TaskFeeds *feeds, const char *task_id)
{
    TaskFeed *feed = find_or_add(feeds, task_id);
    refresh(feed);
    return feed;
}

/* Waits until the feed has moved, the time is up, or no other watcher listens. In the last case it
 * returns true, and the caller must listen. */
static bool become_listener(TaskFeed *feed, FeedPosition position, Deadline until)
{
    MONITOR_HOLD(&feed->state);
    while (feed->version == position.version) {
        if (!feed->has_listener) {
            feed->has_listener = true;
            return true;
        }
        if (!monitor_wait(&feed->state, until))
            break;
    }
    return false;
}

static void drop_cache(TaskFeed *feed)
{
    MONITOR_HOLD(&feed->reading);
    empty_cache(feed);
}

static void listen_once(TaskFeed *feed, Deadline until)
{
    if (sql_listener_wait(feed->listener, until)) {
        refresh(feed);
    } else if (deadline_elapsed_ms(feed->read_at) >= POLL_MS) {
        drop_cache(feed);
        refresh(feed);
    }
    /* This wakes nobody. The same watcher soon listens again, or another does when its wait ends.
     */
    MONITOR_HOLD(&feed->state);
    feed->has_listener = false;
}

bool task_feed_wait(TaskFeed *feed, FeedPosition position, gint64 wait_ms)
{
    Deadline until = deadline_within(DEADLINE_NEVER, wait_ms);
    if (become_listener(feed, position, until))
        listen_once(feed, until);
    MONITOR_HOLD(&feed->state);
    return feed->version != position.version;
}

static int compare_keys(const void *a, const void *b)
{
    gint64 left = key_number(*(const RecordKey *)a), right = key_number(*(const RecordKey *)b);
    return (left > right) - (left < right);
}

bool task_feed_read(FeedUpdate *update, FeedPosition *position, TaskFeed *feed, Viewer viewer,
                    Arena *arena, GError **error)
{
    MONITOR_HOLD(&feed->state);
    if (feed->error) {
        g_propagate_error(error, g_error_copy(feed->error));
        return false;
    }
    if (!viewer_check_owner(viewer, feed->task_id, feed->project, feed->host, error))
        return false;
    update->status = feed->status;
    update->awaiting_approval_step = feed->awaiting_approval_step;
    update->task = arena_adopt(arena, g_bytes_ref(feed->task), (GDestroyNotify)g_bytes_unref);
    update->records = arena_adopt(arena, g_array_new(FALSE, FALSE, sizeof(RecordKey)),
                                  (GDestroyNotify)g_array_unref);
    for (guint i = position->record_count; i < feed->records->len; i++)
        g_array_append_val(update->records, g_array_index(feed->records, RecordKey, i));
    g_array_sort(update->records, compare_keys);
    *position = (FeedPosition){feed->version, feed->records->len};
    return true;
}

/* When the budget is spent, this feed makes room by dropping its own older records. */
static void add_to_cache(TaskFeed *feed, gint64 number, GBytes *record)
{
    size_t size = g_bytes_get_size(record);
    if (!budget_try_reserve(feed->feeds->cache_budget, size)) {
        empty_cache(feed);
        if (!budget_try_reserve(feed->feeds->cache_budget, size))
            return;
    }
    feed->cache_bytes += size;
    g_hash_table_insert(feed->cache, g_memdup2(&number, sizeof number), g_bytes_ref(record));
}

GBytes *task_feed_record(TaskFeed *feed, RecordKey key, GError **error)
{
    gint64 number = key_number(key);
    MONITOR_HOLD(&feed->reading);
    GBytes *cached = g_hash_table_lookup(feed->cache, &number);
    if (cached)
        return g_bytes_ref(cached);

    g_autoptr(Arena) arena = arena_new();
    const SqlValue row[] = {sql_integer(key.step_index), sql_integer(key.kind)};
    ProtobufCMessage *record =
        store_get_step_record(feed->feeds->store, VIEWER_SERVICE, arena, feed->task_id, row, error);
    if (!record)
        return NULL;
    GBytes *packed = pack_event(arena, record);
    if (feed->watchers > 1)
        add_to_cache(feed, number, packed);
    return packed;
}
