/* The cloud's database. Any number of threads, and of processes, may use one at once. */
#pragma once

#include "sql/notifier.h"
#include "sql/pool.h"
#include "whytap/v1/task.pb-c.h"

/* How many commits of reports may be in progress on PostgreSQL. Each keeps one of its cores busy.
 */
enum { STORE_WRITERS = 2 };

/* The sizes of the other two pools. */
enum { STORE_GENERAL_CONNECTIONS = 6, STORE_CONTROL_CONNECTIONS = 2 };

enum { STORE_STATUSES = PB__TASK_STATUS__TASK_STATUS_LOST + 1 };

typedef struct {
    /* Three pools, so that slow reads cannot delay an acknowledgement or end a lease. */
    SqlPool *pool;
    SqlPool *report_pool;
    SqlPool *control_pool; /* for quick statements only: leases, heartbeats, tokens and health */
    SqlNotifier *notifier;
    char *url;
    bool is_postgresql;
    /* For each final Pb__TaskStatus, the tasks that this process has ended since a scrape took
     * them. */
    _Atomic gint64 ended[STORE_STATUSES];
    _Atomic gint64 overloaded_until; /* by the monotonic clock */
} Store;

/* The topics of notifications. */
#define STORE_TOPIC_QUEUE "queue"         /* there may be a task to claim */
#define STORE_TOPIC_DECISIONS "decisions" /* there may be some to index */
#define STORE_TOPIC_TASK "task %s"        /* it has changed, or has new records */
#define STORE_TOPIC_CANCEL "cancel %s"    /* its host should stop */

/* Connects only when it is first used. */
Store *store_new(const char *url);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

int store_latest_migration(void);

/* Fails as sql_migrate does. */
bool store_migrate(Store *store, int target, GError **error);

/* sql_migrate_current. */
bool store_read_migration(int *number, Store *store, GError **error);

/* Whether the database answers. */
bool store_ping(Store *store);

/* sql_transaction on a connection that is leased for it. */
bool store_transaction(Store *store, bool (*body)(Sql *sql, void *context, GError **error),
                       void *context, GError **error);

/* Ends a SELECT whose rows are about to be changed, so that it skips rows that others have locked.
 */
const char *store_skip_locked(const Store *store);

/* Notes, for 100 ms, that reports arrive faster than they are stored. Background work then yields.
 */
void store_note_overload(Store *store);
bool store_is_overloaded(const Store *store);

/* Notifies the listeners of one of the topics above. */
void store_notify(Store *store, const char *topic, ...) G_GNUC_PRINTF(2, 3);

/* The hash under which a prompt, a picture or a token is kept, as a blob. */
SqlValue store_hash(Arena *arena, const void *bytes, size_t size);
