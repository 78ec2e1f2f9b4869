#include "api/memory_watchdog.h"

#include "base/monitor.h"

#include <malloc.h>

enum {
    POLL_MS = 100,
    /* Growth by the limit over this long a time is no burst. */
    SLOW_GROWTH_MS = 30 * 1000,
};

struct MemoryWatchdog {
    MemoryWatchdogSettings settings;
    GThread *thread;
    size_t baseline; /* the heap's size before a burst; only the thread uses it */

    Monitor monitor;    /* guards what follows */
    GHashTable *owners; /* for each, a GQueue of WatchedStream */
    guint stream_count;
    GQueue chosen;           /* the WatchedStreams that are still to be ended */
    const void *being_ended; /* one that has just left that queue, and must not go yet */
    bool stopping;
};

typedef struct {
    MemoryWatchdog *watchdog;
    const void *owner;
    void *stream;
    GList link;
    atomic_bool is_unreserved;
} WatchedStream;

size_t memory_watchdog_heap_size(void)
{
#ifdef HAVE_MALLINFO2
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

static guint count_unreserved(const GQueue *streams)
{
    guint count = 0;
    for (const GList *link = streams->head; link; link = link->next)
        count += ((const WatchedStream *)link->data)->is_unreserved;
    return count;
}

/* The streams of the owner that has the most unreserved ones; NULL if each has only a few. */
static const GQueue *find_busiest(const MemoryWatchdog *watchdog)
{
    const GQueue *busiest = NULL;
    guint most = watchdog->settings.few_streams;
    GHashTableIter each;
    g_hash_table_iter_init(&each, watchdog->owners);
    for (GQueue *streams; g_hash_table_iter_next(&each, NULL, (void **)&streams);) {
        const guint count = count_unreserved(streams);
        if (count > most) {
            most = count;
            busiest = streams;
        }
    }
    return busiest;
}

static void choose_streams(MemoryWatchdog *watchdog)
{
    MONITOR_HOLD(&watchdog->monitor);
    const GQueue *busiest = find_busiest(watchdog);
    GHashTableIter each;
    g_hash_table_iter_init(&each, watchdog->owners);
    for (GQueue *streams; g_hash_table_iter_next(&each, NULL, (void **)&streams);) {
        if (busiest && streams != busiest)
            continue;
        for (const GList *link = streams->head; link; link = link->next) {
            if (((const WatchedStream *)link->data)->is_unreserved)
                g_queue_push_tail(&watchdog->chosen, link->data);
        }
    }
}

static const WatchedStream *take_chosen(MemoryWatchdog *watchdog)
{
    MONITOR_HOLD(&watchdog->monitor);
    WatchedStream *watched = g_queue_pop_head(&watchdog->chosen);
    if (watched)
        watched->is_unreserved = false;
    watchdog->being_ended = watched;
    monitor_notify(&watchdog->monitor);
    return watched;
}

/* Returns how many it ended. A thousand take seconds, so the lock is not held meanwhile: those that
 * have ended need it to give their memory back. */
static guint end_streams(MemoryWatchdog *watchdog)
{
    choose_streams(watchdog);
    guint count = 0;
    for (const WatchedStream *watched; (watched = take_chosen(watchdog)); count++)
        watchdog->settings.end_stream(watched->stream);
    return count;
}

static void check_heap(MemoryWatchdog *watchdog)
{
    const size_t limit = watchdog->settings.growth_limit;
    const size_t size = watchdog->settings.heap_size();
    watchdog->baseline = MIN(size, watchdog->baseline + limit / (SLOW_GROWTH_MS / POLL_MS));
    if (size - watchdog->baseline <= limit)
        return;
    /* If these were not the cause, the heap grows on, and the next ones are ended sooner. */
    watchdog->baseline = size - limit / 2;
    const guint count = end_streams(watchdog);
    if (count > 0)
        g_warning("memory grew too fast for --buffer-mib, so %u Report streams were ended; their "
                  "hosts will send again",
                  count);
}

/* Measuring the heap takes its locks, so it is done only while there are many streams. Returns
 * false when it is time to stop. */
static bool await_next_check(MemoryWatchdog *watchdog)
{
    const Deadline until = deadline_within(DEADLINE_NEVER, POLL_MS);
    MONITOR_HOLD(&watchdog->monitor);
    while (!watchdog->stopping && monitor_wait(&watchdog->monitor, until))
        ;
    while (!watchdog->stopping && watchdog->stream_count <= watchdog->settings.few_streams) {
        watchdog->baseline = G_MAXSSIZE;
        monitor_wait(&watchdog->monitor, DEADLINE_NEVER);
    }
    return !watchdog->stopping;
}

static void *run(void *watchdog)
{
    while (await_next_check(watchdog))
        check_heap(watchdog);
    return NULL;
}

MemoryWatchdog *memory_watchdog_start(MemoryWatchdogSettings settings)
{
    MemoryWatchdog *watchdog = g_new0(MemoryWatchdog, 1);
    watchdog->settings = settings;
    watchdog->baseline = G_MAXSSIZE;
    watchdog->owners = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    monitor_init(&watchdog->monitor);
    watchdog->thread = g_thread_new("memory", run, watchdog);
    return watchdog;
}

void memory_watchdog_stop(MemoryWatchdog *watchdog)
{
    {
        MONITOR_HOLD(&watchdog->monitor);
        watchdog->stopping = true;
        monitor_notify(&watchdog->monitor);
    }
    g_thread_join(watchdog->thread);
    monitor_clear(&watchdog->monitor);
    g_hash_table_unref(watchdog->owners);
    g_free(watchdog);
}

static void stop_watching(void *object)
{
    WatchedStream *watched = object;
    MemoryWatchdog *watchdog = watched->watchdog;
    MONITOR_HOLD(&watchdog->monitor);
    while (watchdog->being_ended == watched)
        monitor_wait(&watchdog->monitor, DEADLINE_NEVER);
    g_queue_remove(&watchdog->chosen, watched);
    GQueue *streams = g_hash_table_lookup(watchdog->owners, watched->owner);
    g_queue_unlink(streams, &watched->link);
    watchdog->stream_count--;
    if (streams->length == 0)
        g_hash_table_remove(watchdog->owners, watched->owner);
}

atomic_bool *memory_watchdog_watch(MemoryWatchdog *watchdog, Arena *arena, const void *owner,
                                   void *stream)
{
    WatchedStream *watched = ARENA_NEW(arena, WatchedStream, 1);
    *watched = (WatchedStream){watchdog, owner, stream, .link.data = watched};
    arena_adopt(arena, watched, stop_watching);

    MONITOR_HOLD(&watchdog->monitor);
    GQueue *streams = g_hash_table_lookup(watchdog->owners, owner);
    if (!streams) {
        streams = g_new0(GQueue, 1);
        g_hash_table_insert(watchdog->owners, (void *)owner, streams);
    }
    if (watchdog->stream_count++ == watchdog->settings.few_streams)
        monitor_notify(&watchdog->monitor);
    g_queue_push_tail_link(streams, &watched->link);
    return &watched->is_unreserved;
}
