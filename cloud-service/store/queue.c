#include "store/queue.h"

#include "base/fault.h"
#include "message/message.h"
#include "store/audit.h"
#include "store/history.h"
#include "store/queue_labels.h"
#include "store/schema.h"
#include "store/task_flows.h"

static SqlValue platform_value(Arena *arena, Pb__Platform platform)
{
    return sql_text(message_enum_name(arena, &pb__platform__descriptor, platform));
}

typedef struct {
    Viewer viewer;
    const Pb__SubmitTaskRequest *request;
} Submission;

static bool submit(Sql *sql, void *context, GError **error)
{
    const Viewer viewer = ((const Submission *)context)->viewer;
    const Pb__SubmitTaskRequest *request = ((const Submission *)context)->request;
    g_autoptr(Arena) arena = arena_new();
    SqlParams values = SQL_PARAMS(
        sql_text(request->task_id), sql_text(viewer.name), sql_text(viewer.project),
        sql_text(request->goal), platform_value(arena, request->platform),
        queue_labels(arena, request->labels, request->n_labels, request->options != NULL),
        sql_text(request->app), table_time(request->start_by),
        table_encoded(arena, request->options));
    const SqlRows *added = sql_query(
        sql, arena,
        "INSERT INTO task (task_id, submitted_by, project, goal, platform, labels, app, start_by,"
        " options, status, created_at) VALUES ($1, $2, $3, $4, $5, $6, nullif($7, ''), $8, $9,"
        " 'queued', whytap_now()) ON CONFLICT (task_id) DO NOTHING RETURNING 1",
        values, error);
    if (!added)
        return false;
    if (added->count > 0 && request->flow &&
        !task_flows_add(sql, request->task_id, request->flow, error))
        return false;
    if (added->count > 0)
        return audit_write(
            sql, (AuditEntry){viewer.project, viewer.name, "task.submit", request->task_id, NULL},
            error);

    const SqlRows *same =
        sql_query(sql, arena,
                  "SELECT 1 FROM task WHERE task_id = $1"
                  " AND (project, goal, platform, labels, coalesce(app, '')) = ($3, $4, $5, $6, $7)"
                  " AND coalesce(start_by, 0) = coalesce($8, 0)"
                  " AND (options = $9 OR (options IS NULL AND $9 IS NULL))",
                  values, error);
    if (!same)
        return false;
    if (same->count == 0)
        return FAULT(error, FAULT_ALREADY_EXISTS,
                     "task_id %s is another task's, or a deleted one's; pick a new id",
                     request->task_id);
    return true;
}

Pb__Task *store_submit_task(Store *store, Viewer viewer, Arena *arena,
                            const Pb__SubmitTaskRequest *request, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    if (!store_transaction(store, submit, &(Submission){viewer, request}, error))
        return NULL;
    store_notify(store, STORE_TOPIC_QUEUE);
    return store_get_task(store, viewer, arena, request->task_id, error);
}

typedef struct {
    Viewer viewer;
    const char *task_id;
    bool was_queued;
} Cancellation;

static bool cancel(Sql *sql, void *context, GError **error)
{
    Cancellation *cancellation = context;
    const Viewer viewer = cancellation->viewer;
    const char *task_id = cancellation->task_id;
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *task = sql_query(
        sql, arena,
        "SELECT project, host, submitted_by FROM task WHERE task_id = $1 AND status <> 'deleted'",
        SQL_PARAMS(sql_text(task_id)), error);
    if (!task)
        return false;
    if (task->count == 0)
        return true;
    const char *project = task->cells[0].bytes;
    if (!viewer_check_owner(viewer, task_id, project, task->cells[1].bytes, error))
        return false;
    if (viewer.cancels_only_own && !g_str_equal(task->cells[2].bytes, viewer.name))
        return FAULT(error, FAULT_PERMISSION_DENIED,
                     "%s did not submit task %s; an operator's token can cancel it", viewer.name,
                     task_id);

    const SqlRows *rows =
        sql_query(sql, arena,
                  "UPDATE task SET cancel_requested = (status <> 'queued'),"
                  " finished_at = CASE status WHEN 'queued' THEN whytap_now() END,"
                  " summary = CASE status WHEN 'queued' THEN 'cancelled before it started' END,"
                  " status = CASE status WHEN 'queued' THEN 'cancelled' ELSE status END"
                  " WHERE task_id = $1"
                  " AND (status = 'queued' OR (" SCHEMA_MAY_BE_ACTING " AND NOT cancel_requested))"
                  " RETURNING status = 'cancelled'",
                  SQL_PARAMS(sql_text(task_id)), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return true;
    cancellation->was_queued = rows->cells[0].integer;
    return audit_write(sql, (AuditEntry){project, viewer.name, "task.cancel", task_id, NULL},
                       error);
}

bool store_cancel_task(Store *store, Viewer viewer, const char *task_id, GError **error)
{
    Cancellation cancellation = {viewer, task_id, false};
    g_auto(SqlLease) lease = sql_pool_lease(store->control_pool, error);
    if (!lease.sql || !sql_transaction(lease.sql, cancel, &cancellation, error))
        return false;
    if (cancellation.was_queued)
        store->ended[PB__TASK_STATUS__TASK_STATUS_CANCELLED]++;
    store_notify(store, STORE_TOPIC_CANCEL, task_id);
    store_notify(store, STORE_TOPIC_TASK, task_id);
    return true;
}

static bool set_paused(Sql *sql, void *context, GError **error)
{
    bool is_paused = *(const bool *)context;
    if (!sql_execute(sql, "UPDATE queue_state SET paused = $1", SQL_PARAMS(sql_boolean(is_paused)),
                     error))
        return false;
    const char *action = is_paused ? "queue.pause" : "queue.resume";
    return audit_write(sql, (AuditEntry){NULL, AUDIT_COMMAND_LINE, action, "queue", NULL}, error);
}

bool store_set_queue_paused(Store *store, bool is_paused, GError **error)
{
    return store_transaction(store, set_paused, &is_paused, error);
}

bool store_read_queue_paused(bool *is_paused, Store *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_pool_query(store->pool, arena, "SELECT " SCHEMA_QUEUE_IS_PAUSED, SQL_NO_PARAMS, error);
    if (!rows)
        return false;
    *is_paused = rows->cells[0].integer;
    return true;
}

typedef struct {
    Arena *arena;
    const char *summary;
    const SqlRows *cancelled;
} QueueCancellation;

static bool cancel_queued(Sql *sql, void *context, GError **error)
{
    QueueCancellation *all = context;
    all->cancelled =
        sql_query(sql, all->arena,
                  "UPDATE task SET status = 'cancelled', finished_at = whytap_now(), summary = $1"
                  " WHERE status = 'queued' RETURNING task_id, project",
                  SQL_PARAMS(sql_text(all->summary)), error);
    if (!all->cancelled)
        return false;
    for (size_t i = 0; i < all->cancelled->count; i++) {
        const SqlValue *row = sql_row(all->cancelled, i);
        AuditEntry entry = {row[1].bytes, AUDIT_COMMAND_LINE, "task.cancel", row[0].bytes, NULL};
        if (!audit_write(sql, entry, error))
            return false;
    }
    return true;
}

const SqlRows *store_cancel_queued_tasks(Store *store, Viewer viewer, Arena *arena,
                                         const char *summary, GError **error)
{
    if (!viewer_check_sees_all_projects(viewer, error))
        return NULL;
    QueueCancellation all = {arena, summary, NULL};
    if (!store_transaction(store, cancel_queued, &all, error))
        return NULL;
    return all.cancelled;
}
