/* What the watchers of one task share, so that one read of the database serves them all. Private to
 * this folder.
 *
 * A feed has no thread. One of its waiting watchers at a time listens for the task's notifications,
 * reads what is stored, and wakes the others if that has changed. Each read lists all of the task's
 * records, so neither a lost notification nor a record that arrives out of order leaves a gap. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/task.pb-c.h"

/* A replica's feeds. Any number of threads may use them at once. */
typedef struct TaskFeeds TaskFeeds;
typedef struct TaskFeed TaskFeed;

TaskFeeds *task_feeds_new(Store *store);

/* Every feed must have been left. */
void task_feeds_free(TaskFeeds *feeds);

/* On return, the feed is at least
 * as new as this call. */
TaskFeed *task_feed_join(TaskFeeds *feeds, const char *task_id);
void task_feed_leave(TaskFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TaskFeed, task_feed_leave)

/* One record of a step. `kind` is as store_list_step_keys gives it. */
typedef struct {
    int step_index;
    int kind;
} RecordKey;

/* How much of a feed one watcher has seen. It starts as zeros. */
typedef struct {
    guint64 version;
    guint record_count;
} FeedPosition;

typedef struct {
    Pb__TaskStatus status;
    int awaiting_approval_step;
    GBytes *task;    /* a packed WatchTaskResponse */
    GArray *records; /* of RecordKey, in step order: those that are new to this watcher */
} FeedUpdate;

/* Waits up to `wait_ms`, and returns whether the feed has moved past `position`. */
bool task_feed_wait(TaskFeed *feed, FeedPosition position, gint64 wait_ms);

/* What is new since `*position`, which it advances. The update lives in `arena`. Fails as the
 * feed's last read did, which is with NOT_FOUND for a deleted task, and as viewer_check_owner does.
 */
bool task_feed_read(FeedUpdate *update, FeedPosition *position, TaskFeed *feed, Viewer viewer,
                    Arena *arena, GError **error);

/* A new reference to one of an update's records, as a packed WatchTaskResponse. */
GBytes *task_feed_record(TaskFeed *feed, RecordKey key, GError **error);
