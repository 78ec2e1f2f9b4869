#include "store/deletion.h"

#include "base/fault.h"
#include "store/audit.h"
#include "store/schema.h"

typedef struct {
    const Store *store;
    Arena *arena;
    SqlValue task_id;
    Viewer viewer;
} Deletion;

/* A writer that finds a shared value present locks it until its own row commits. So a value that
 * looks unused is locked first, and then checked again. A value in use is never locked here. */
static bool free_unused(Sql *sql, const Deletion *deletion, const Table *table,
                        const Column *column, const SqlRows *hashes, GError **error)
{
    Arena *arena = deletion->arena;
    const char *unused = arena_printf(
        arena, "FROM %s WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM %s WHERE %s = $1)",
        column->shared_in, table->name, column->name);
    const char *lock = arena_printf(arena, "SELECT 1 %s FOR UPDATE", unused);
    const char *delete = arena_printf(arena, "DELETE %s", unused);
    for (size_t i = 0; i < hashes->count; i++) {
        SqlParams hash = {&hashes->cells[i], 1};
        if (deletion->store->is_postgresql && !sql_execute(sql, lock, hash, error))
            return false;
        if (!sql_execute(sql, delete, hash, error))
            return false;
    }
    return true;
}

static bool delete_rows(Sql *sql, const Deletion *deletion, const char *table, GError **error)
{
    return sql_execute(sql,
                       arena_printf(deletion->arena, "DELETE FROM %s WHERE task_id = $1", table),
                       SQL_PARAMS(deletion->task_id), error);
}

static bool delete_records(Sql *sql, const Deletion *deletion, const Table *table, GError **error)
{
    const Column *shared = NULL; /* no table has two */
    for (size_t i = 0; i < table->width; i++)
        shared = table->columns[i].shared_in ? &table->columns[i] : shared;
    if (!shared)
        return delete_rows(sql, deletion, table->name, error);

    const char *query =
        arena_printf(deletion->arena,
                     "SELECT DISTINCT %s FROM %s WHERE task_id = $1 AND %s IS NOT NULL ORDER BY 1",
                     shared->name, table->name, shared->name);
    const SqlRows *hashes =
        sql_query(sql, deletion->arena, query, SQL_PARAMS(deletion->task_id), error);
    if (!hashes)
        return false;
    if (!delete_rows(sql, deletion, table->name, error))
        return false;
    return free_unused(sql, deletion, table, shared, hashes, error);
}

/* A host of another project may have counted a replay under the same task id. */
static bool delete_replays(Sql *sql, const Deletion *deletion, SqlValue project, GError **error)
{
    return sql_execute(sql,
                       "DELETE FROM skill_replay WHERE task_id = $1 AND"
                       " (SELECT project FROM skill WHERE skill_id = skill_replay.skill_id) = $2",
                       SQL_PARAMS(deletion->task_id, project), error);
}

/* One deletion at a time. Two could each see the other's rows, and both keep a shared value. */
static bool lock_deletions(Sql *sql, const Store *store, GError **error)
{
    if (!store->is_postgresql)
        return true;
    return sql_execute(sql, "SELECT pg_advisory_xact_lock(x'6572617365'::bigint)", /* "erase" */
                       SQL_NO_PARAMS, error);
}

static bool delete_task(Sql *sql, void *context, GError **error)
{
    const Deletion *deletion = context;
    if (!lock_deletions(sql, deletion->store, error))
        return false;
    const SqlRows *rows = sql_query(
        sql, deletion->arena,
        "UPDATE task SET status = 'deleted', host = '', goal = '', summary = NULL, answer = NULL,"
        " labels = '[]', app = NULL, device = NULL, claim_id = NULL, step_count = 0,"
        " timed_steps = 0, model_ms = 0, input_tokens = 0, output_tokens = 0,"
        " cached_input_tokens = 0, verified = FALSE, options = NULL"
        " WHERE task_id = $1 AND status <> 'deleted' AND " VIEWER_IN_PROJECT(
            "$2") " RETURNING project",
        SQL_PARAMS(deletion->task_id, sql_text(viewer_project_filter(deletion->viewer))), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return FAULT(error, FAULT_NOT_FOUND, "there is no task %s", deletion->task_id.bytes);
    const SqlValue project = rows->cells[0];
    AuditEntry entry = {project.bytes, deletion->viewer.name, "task.delete",
                        deletion->task_id.bytes, NULL};
    if (!audit_write(sql, entry, error))
        return false;

    /* The backlog goes first, so that this waits for any indexer that holds the task's rows. */
    if (!delete_rows(sql, deletion, "search_backlog", error) ||
        !delete_rows(sql, deletion, "decision_search", error) ||
        !delete_rows(sql, deletion, "approval", error) ||
        !delete_rows(sql, deletion, "task_flow", error) ||
        !delete_replays(sql, deletion, project, error))
        return false;
    for (size_t i = 0; i < SCHEMA_RECORD_KINDS; i++) {
        if (!delete_records(sql, deletion, schema_records[i], error))
            return false;
    }
    return true;
}

bool store_delete_task(Store *store, Viewer viewer, const char *task_id, GError **error)
{
    if (!viewer_check_task(viewer, store, task_id, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    if (!store_transaction(store, delete_task, &(Deletion){store, arena, sql_text(task_id), viewer},
                           error))
        return false;
    store_notify(store, STORE_TOPIC_CANCEL, task_id);
    store_notify(store, STORE_TOPIC_TASK, task_id);
    return true;
}

/* The ids of up to `limit` tasks that are over, have had no news for `age_ms`, and meet `more`. */
static const SqlRows *find_old_tasks(Store *store, Arena *arena, const char *more, gint64 age_ms,
                                     int limit, GError **error)
{
    const char *query =
        arena_printf(arena,
                     "SELECT task_id FROM task WHERE " SCHEMA_STATUS_IS_FINAL
                     " AND created_at < whytap_now() - $1"
                     " AND coalesce(heard_at, finished_at, 0) < whytap_now() - $1 %s LIMIT $2",
                     more);
    return sql_pool_query(store->pool, arena, query,
                          SQL_PARAMS(sql_integer(age_ms * 1000), sql_integer(limit)), error);
}

int store_delete_old_tasks(Store *store, gint64 age_ms, int limit, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = find_old_tasks(store, arena, "", age_ms, limit, error);
    if (!rows)
        return -1;
    for (size_t i = 0; i < rows->count; i++) {
        g_autoptr(GError) cause = NULL;
        if (store_delete_task(store, VIEWER_SERVICE, rows->cells[i].bytes, &cause))
            g_message("retention deleted task %s", rows->cells[i].bytes);
        /* NOT_FOUND means that another replica has deleted it. */
        if (cause && !fault_is(cause, FAULT_NOT_FOUND)) {
            fault_pass(error, &cause);
            return -1;
        }
    }
    return (int)rows->count;
}

typedef struct {
    Deletion deletion;
    gint64 count;
} ScreenshotDeletion;

static bool delete_screenshots(Sql *sql, void *context, GError **error)
{
    ScreenshotDeletion *screenshots = context;
    const Deletion *deletion = &screenshots->deletion;
    if (!lock_deletions(sql, deletion->store, error))
        return false;
    const SqlRows *rows =
        sql_query(sql, deletion->arena,
                  "UPDATE task SET screenshots_removed = TRUE WHERE task_id = $1"
                  " RETURNING (SELECT count(*) FROM step_screenshot WHERE task_id = $1)",
                  SQL_PARAMS(deletion->task_id), error);
    if (!rows)
        return false;
    screenshots->count = rows->count > 0 ? rows->cells[0].integer : 0;
    return delete_records(sql, deletion, &schema_step_screenshot, error);
}

int store_delete_old_screenshots(Store *store, gint64 age_ms, int limit, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        find_old_tasks(store, arena, "AND NOT screenshots_removed", age_ms, limit, error);
    if (!rows)
        return -1;
    for (size_t i = 0; i < rows->count; i++) {
        ScreenshotDeletion screenshots = {{store, arena, rows->cells[i], VIEWER_SERVICE}, 0};
        if (!store_transaction(store, delete_screenshots, &screenshots, error))
            return -1;
        if (screenshots.count > 0)
            g_message("retention deleted the screenshots of task %s (%" G_GINT64_FORMAT ")",
                      rows->cells[i].bytes, screenshots.count);
    }
    return (int)rows->count;
}
