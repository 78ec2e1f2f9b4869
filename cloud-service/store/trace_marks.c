#include "store/trace_marks.h"

#include "base/fault.h"
#include "store/schema.h"

enum { SCAN_TASKS = 5000 }; /* tasks */

#define HOUR "3600000000"
#define STATE "status || ' ' || coalesce(heard_at, 0) || ' ' || step_count"
#define AFTER_SCAN_POSITION                                                             \
    "WHERE (created_at, task_id) > ((SELECT coalesce(created_at, -9223372036854775807)" \
    " FROM trace_export), (SELECT coalesce(task_id, '') FROM trace_export))"            \
    " ORDER BY created_at, task_id"

/* How many rows the statement gave, or -1. */
static int run(Store *store, const char *query, SqlParams params, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_pool_query(store->pool, arena, query, params, error);
    return rows ? (int)rows->count : -1;
}

/* A lease that ends over an hour from now was taken before the clock was set back. */
bool store_take_trace_lease(bool *is_taken, Store *store, const char *holder, gint64 lease_ms,
                            GError **error)
{
    int count = run(store,
                    "UPDATE trace_export SET holder = $1, lease_until = whytap_now() + $2"
                    " WHERE holder = $1 OR lease_until NOT BETWEEN whytap_now()"
                    " AND whytap_now() + " HOUR " RETURNING 1",
                    SQL_PARAMS(sql_text(holder), sql_integer(lease_ms * 1000)), error);
    *is_taken = count > 0;
    return count >= 0;
}

bool store_renew_trace_lease(Store *store, const char *holder, gint64 lease_ms, GError **error)
{
    int count =
        run(store,
            "UPDATE trace_export SET lease_until = whytap_now() + $2 WHERE holder = $1 RETURNING 1",
            SQL_PARAMS(sql_text(holder), sql_integer(lease_ms * 1000)), error);
    if (count == 0)
        return FAULT(error, FAULT_ABORTED, "another replica has taken over");
    return count > 0;
}

void store_release_trace_lease(Store *store, const char *holder)
{
    run(store, "UPDATE trace_export SET holder = NULL, lease_until = 0 WHERE holder = $1",
        SQL_PARAMS(sql_text(holder)), NULL);
}

GPtrArray *store_find_due_traces(Store *store, Arena *arena, TraceSearch search,
                                 const char *projects, GError **error)
{
    const char *query = arena_printf(
        arena,
        "SELECT t.task_id, t.state, m.sent FROM"
        " (SELECT task_id, created_at, status, project, " STATE " AS state FROM task %s LIMIT %d) t"
        " LEFT JOIN trace_mark m ON m.task_id = t.task_id"
        " WHERE CASE t.status WHEN 'deleted' THEN m.task_id IS NOT NULL"
        " ELSE t." SCHEMA_STATUS_IS_FINAL " AND t.state <> coalesce(m.state, '')"
        " AND ($1 IS NULL OR replace(',' || $1 || ',', ',' || t.project || ',', '') <> ',' || $1 "
        "|| ',')"
        " AND coalesce(m.retry_at, 0) <= whytap_now() END"
        " ORDER BY t.created_at, t.task_id LIMIT %d",
        search == TRACE_SEARCH_SCAN ? AFTER_SCAN_POSITION
                                    : "ORDER BY created_at DESC, task_id DESC",
        SCAN_TASKS, TRACE_MOST_DUE);
    const SqlRows *rows =
        sql_pool_query(store->pool, arena, query, SQL_PARAMS(sql_text(projects)), error);
    if (!rows)
        return NULL;

    GPtrArray *marks = arena_list(arena);
    for (size_t i = 0; i < rows->count; i++) {
        const SqlValue *row = sql_row(rows, i);
        GArray *sent = arena_adopt(arena, g_array_new(FALSE, FALSE, sizeof(guint64)),
                                   (GDestroyNotify)g_array_unref);
        g_array_append_vals(sent, row[2].bytes, (guint)(row[2].size / sizeof(guint64)));
        TraceMark *mark = ARENA_NEW(arena, TraceMark, 1);
        *mark = (TraceMark){.task_id = row[0].bytes, .state = row[1].bytes, .sent = sent};
        g_ptr_array_add(marks, mark);
    }
    return marks;
}

/* Past the last task there is no row, which gives the NULLs that begin the next scan. */
bool store_advance_trace_scan(Store *store, GError **error)
{
    return run(store,
               "UPDATE trace_export SET (created_at, task_id) ="
               " (SELECT created_at, task_id FROM task " AFTER_SCAN_POSITION " LIMIT 1 OFFSET $1)",
               SQL_PARAMS(sql_integer(SCAN_TASKS - 1)), error) >= 0;
}

typedef struct {
    const GPtrArray *marks;
    gint64 backoff_ms;
} MarkUpdate;

static bool put_mark(Sql *sql, const TraceMark *mark, gint64 backoff_ms, GError **error)
{
    bool is_done = mark->is_complete && !mark->is_refused;
    SqlValue sent = sql_blob(mark->sent->data, mark->sent->len * sizeof(guint64));
    if (!sql_execute(
            sql,
            "INSERT INTO trace_mark (task_id, state, sent) VALUES ($1, $2, $3)"
            " ON CONFLICT (task_id) DO UPDATE SET state = $2, sent = $3, retry_at = NULL,"
            " refused_at = CASE WHEN $2 IS NULL THEN trace_mark.refused_at END",
            SQL_PARAMS(sql_text(mark->task_id), sql_text(is_done ? mark->state : NULL), sent),
            error))
        return false;
    if (!mark->is_refused)
        return true;
    return sql_execute(sql,
                       "UPDATE trace_mark SET refused_at = coalesce(refused_at, whytap_now()),"
                       " retry_at = whytap_now() + CASE WHEN refused_at IS NULL THEN $2"
                       " WHEN whytap_now() - refused_at > " HOUR " THEN " HOUR
                       " ELSE whytap_now() - refused_at + $2 END WHERE task_id = $1",
                       SQL_PARAMS(sql_text(mark->task_id), sql_integer(backoff_ms * 1000)), error);
}

static bool put_marks(Sql *sql, void *context, GError **error)
{
    const MarkUpdate *update = context;
    for (guint i = 0; i < update->marks->len; i++) {
        if (!put_mark(sql, update->marks->pdata[i], update->backoff_ms, error))
            return false;
    }
    return true;
}

bool store_put_trace_marks(Store *store, const GPtrArray *marks, gint64 backoff_ms, GError **error)
{
    if (marks->len == 0)
        return true;
    return store_transaction(store, put_marks, &(MarkUpdate){marks, backoff_ms}, error);
}

bool store_delete_trace_mark(Store *store, const char *task_id, GError **error)
{
    return run(store, "DELETE FROM trace_mark WHERE task_id = $1", SQL_PARAMS(sql_text(task_id)),
               error) >= 0;
}

bool store_retry_refused_traces(Store *store, GError **error)
{
    return run(store,
               "UPDATE trace_mark SET refused_at = NULL, retry_at = NULL WHERE retry_at IS NOT "
               "NULL",
               SQL_NO_PARAMS, error) >= 0;
}
