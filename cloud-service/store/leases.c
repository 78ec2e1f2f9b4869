#include "store/leases.h"

#include "base/fault.h"
#include "store/schema.h"

bool store_start_task(Store *store, Viewer viewer, const char *task_id, const char *claim_id,
                      gint64 lease_ms, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_pool_query(
        store->control_pool, arena,
        "UPDATE task SET status = 'running', host = $3, heard_at = whytap_now(),"
        " lease_until = whytap_now() + $4 WHERE task_id = $1 AND claim_id = $2"
        " AND project = $5 AND host IN ('', $3) AND (status = 'running' OR (status = 'queued' "
        "AND " SCHEMA_MAY_STILL_START " AND NOT " SCHEMA_QUEUE_IS_PAUSED ")) RETURNING 1",
        SQL_PARAMS(sql_text(task_id), sql_text(claim_id), sql_text(viewer.name),
                   sql_integer(lease_ms * 1000), sql_text(viewer.project)),
        error);
    if (!rows)
        return false;
    store_notify(store, STORE_TOPIC_TASK, task_id);
    if (rows->count > 0)
        return true;
    return FAULT(error, FAULT_FAILED_PRECONDITION,
                 "the claim on task %s ran out, the task was cancelled, or the queue is paused",
                 task_id);
}

/* A host stops a leased task when its renewal is refused. It lets a task with no lease go on, so
 * one that was deleted must be told to stop as if it were cancelled. */
static bool refuse_renewal(bool *cancel_requested, Store *store, Viewer viewer, const char *task_id,
                           GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *deleted = sql_pool_query(
        store->control_pool, arena,
        "SELECT 1 FROM task WHERE task_id = $1 AND project = $2 AND status = 'deleted'"
        " AND lease_until IS NULL",
        SQL_PARAMS(sql_text(task_id), sql_text(viewer.project)), error);
    if (!deleted)
        return false;
    if (deleted->count == 0)
        return FAULT(error, FAULT_FAILED_PRECONDITION, "task %s is not running on this host",
                     task_id);
    *cancel_requested = true;
    return true;
}

bool store_renew_lease(bool *cancel_requested, Store *store, Viewer viewer, const char *task_id,
                       gint64 lease_ms, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_pool_query(
        store->control_pool, arena,
        "UPDATE task SET heard_at = whytap_now(), status = 'running',"
        " lease_until = CASE WHEN claim_id IS NOT NULL THEN whytap_now() + $3 END"
        " WHERE task_id = $1 AND host = $2 AND project = $4 AND " SCHEMA_MAY_BE_ACTING
        " RETURNING cancel_requested",
        SQL_PARAMS(sql_text(task_id), sql_text(viewer.name), sql_integer(lease_ms * 1000),
                   sql_text(viewer.project)),
        error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return refuse_renewal(cancel_requested, store, viewer, task_id, error);
    *cancel_requested = rows->cells[0].integer;
    return true;
}

/* Sets `change` on the tasks that meet `condition`, and returns their ids. */
static const SqlRows *update_tasks(Store *store, Arena *arena, const char *change,
                                   const char *condition, SqlParams params, GError **error)
{
    const char *query = arena_printf(arena,
                                     "UPDATE task SET %s WHERE task_id IN (SELECT task_id FROM "
                                     "task WHERE %s %s) RETURNING task_id",
                                     change, condition, store_skip_locked(store));
    return sql_pool_query(store->control_pool, arena, query, params, error);
}

bool store_expire_leases(Store *store, gint64 silence_ms, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *freed =
        update_tasks(store, arena, "device = NULL, claim_id = NULL, lease_until = NULL",
                     "status = 'queued' AND lease_until < whytap_now()", SQL_NO_PARAMS, error);
    if (!freed)
        return false;
    if (freed->count > 0)
        store_notify(store, STORE_TOPIC_QUEUE);

    const SqlRows *lost =
        update_tasks(store, arena, "status = 'lost'",
                     "status = 'running' AND coalesce(lease_until, heard_at + $1) < whytap_now()",
                     SQL_PARAMS(sql_integer(silence_ms * 1000)), error);
    if (!lost)
        return false;
    store->ended[PB__TASK_STATUS__TASK_STATUS_LOST] += (gint64)lost->count;
    for (size_t i = 0; i < lost->count; i++) {
        g_warning("task %s is lost: its host has stopped reporting", lost->cells[i].bytes);
        store_notify(store, STORE_TOPIC_TASK, lost->cells[i].bytes);
    }
    return true;
}

bool store_fail_overdue_tasks(Store *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *failed =
        update_tasks(store, arena,
                     "status = 'failed', finished_at = whytap_now(), device = NULL,"
                     " summary = 'no device started it by its start_by, so it did not run'",
                     "status = 'queued' AND start_by <= whytap_now()", SQL_NO_PARAMS, error);
    if (!failed)
        return false;
    store->ended[PB__TASK_STATUS__TASK_STATUS_FAILED] += (gint64)failed->count;
    for (size_t i = 0; i < failed->count; i++)
        store_notify(store, STORE_TOPIC_TASK, failed->cells[i].bytes);
    /* An overdue task at the head of its kind may have hidden another kind from a claim. */
    if (failed->count > 0)
        store_notify(store, STORE_TOPIC_QUEUE);
    return true;
}

bool store_clamp_leases(Store *store, gint64 lease_ms, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    if (!update_tasks(store, arena, "created_at = whytap_now()",
                      "status = 'queued' AND created_at > whytap_now() + 60000000", SQL_NO_PARAMS,
                      error))
        return false;
    SqlParams lease = SQL_PARAMS(sql_integer(lease_ms * 1000));
    if (!update_tasks(store, arena, "lease_until = whytap_now() + $1",
                      "status = 'queued' AND lease_until > whytap_now() + $1", lease, error))
        return false;
    return update_tasks(store, arena, "lease_until = whytap_now() + $1",
                        "status = 'running' AND lease_until > whytap_now() + $1"
                        " AND (heard_at > whytap_now() + 60000000"
                        " OR lease_until > whytap_now() + 7200000000)",
                        lease, error) != NULL;
}
