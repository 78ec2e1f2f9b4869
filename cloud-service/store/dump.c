#include "store/dump.h"

#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "store/append.h"
#include "store/queue_labels.h"
#include "store/schema.h"

enum { RECORDS_PER_PAGE = 16, TASKS_PER_PAGE = 1000, LONGEST_KEY = 3 };

static bool read_head(Pb__TaskHead **head, Sql *sql, Arena *arena, const char *task_id,
                      GError **error)
{
    GString *query = arena_string(arena);
    g_string_printf(query, "SELECT %s, heard_at, claim_id IS NOT NULL AND host <> '', 0",
                    table_select_list(arena, &schema_task));
    for (size_t i = 0; i < SCHEMA_RECORD_KINDS; i++)
        g_string_append_printf(query, " + (SELECT count(*) FROM %s WHERE task_id = $1)",
                               schema_records[i]->name);
    g_string_append(query, " FROM task WHERE task_id = $1");
    const SqlRows *rows = sql_query(sql, arena, query->str, SQL_PARAMS(sql_text(task_id)), error);
    *head = NULL;
    if (!rows || rows->count == 0)
        return rows != NULL;

    const SqlValue *more = rows->cells + schema_task.width;
    *head = message_new(arena, &pb__task_head__descriptor);
    (*head)->task = table_message(arena, &schema_task, rows->cells);
    (*head)->heard_at = more[0].is_null ? NULL : timestamp_new(arena, more[0].integer);
    (*head)->leased = more[1].integer != 0;
    (*head)->record_count = (uint32_t)more[2].integer;
    return true;
}

/* Its values are the key after which the page begins. */
static const char *page_query(Arena *arena, const Table *table)
{
    const char *key = table_column_names(arena, table, table->key_width);
    return arena_printf(
        arena, "SELECT %s FROM %s WHERE task_id = $1 AND (%s) %s (%s) ORDER BY %s LIMIT %d",
        table_select_list(arena, table), table->name, key, table->key_width > 1 ? ">" : "=",
        sql_placeholders(arena, 1, table->key_width), key, RECORDS_PER_PAGE);
}

static bool dump_table(Sql *sql, const Table *table, const char *task_id, TaskSink sink,
                       GError **error)
{
    SqlValue after[LONGEST_KEY] = {sql_text(task_id), sql_integer(G_MININT64), sql_integer(0)};
    g_assert(table->key_width <= LONGEST_KEY);
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        const SqlRows *rows = sql_query(sql, arena, page_query(arena, table),
                                        (SqlParams){after, table->key_width}, error);
        for (size_t i = 0; rows && i < rows->count; i++) {
            const SqlValue *row = sql_row(rows, i);
            if (!sink.take(&event_new(arena, table_message(arena, table, row))->base, sink.context,
                           error))
                return false;
            for (size_t column = 1; column < table->key_width; column++)
                after[column] = sql_integer(row[column].integer);
        }
        if (!rows || rows->count < RECORDS_PER_PAGE)
            return rows != NULL;
    }
}

static bool dump(Sql *sql, const char *task_id, TaskSink sink, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__TaskHead *head;
    if (!read_head(&head, sql, arena, task_id, error))
        return false;
    if (!head || head->task->status == PB__TASK_STATUS__TASK_STATUS_UNSPECIFIED)
        return true;
    if (!sink.take(&head->base, sink.context, error))
        return false;
    for (size_t i = 0; i < SCHEMA_RECORD_KINDS; i++) {
        if (!dump_table(sql, schema_records[i], task_id, sink, error))
            return false;
    }
    return true;
}

/* A read-only snapshot blocks no writer and has no idle timeout, so the sink may be slow. */
bool store_dump_task(Store *store, Viewer viewer, const char *task_id, TaskSink sink,
                     GError **error)
{
    if (!viewer_check_task(viewer, store, task_id, error))
        return false;
    const char *begin =
        store->is_postgresql ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN";
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql || !sql_execute(lease.sql, begin, SQL_NO_PARAMS, error))
        return false;
    bool is_dumped = dump(lease.sql, task_id, sink, error);
    sql_execute(lease.sql, "ROLLBACK", SQL_NO_PARAMS, NULL);
    return is_dumped;
}

bool store_dump_tasks(Store *store, Viewer viewer, const Pb__Timestamp *since, const char *host,
                      TaskSink sink, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return false;
    gint64 after_time = G_MININT64;
    g_autoptr(GString) after_id = g_string_new("");
    for (;;) {
        g_autoptr(Arena) arena = arena_new();
        const SqlRows *rows = sql_pool_query(
            store->pool, arena,
            "SELECT created_at, task_id FROM task WHERE (created_at, task_id) > ($1, $2)"
            " AND ($3 IS NULL OR created_at >= $3 OR heard_at >= $3 OR finished_at >= $3)"
            " AND ($4 IS NULL OR host = $4) AND " VIEWER_IN_PROJECT(
                "$6") " ORDER BY created_at, task_id LIMIT $5",
            SQL_PARAMS(sql_integer(after_time), sql_text(after_id->str), table_time(since),
                       sql_text(host), sql_integer(TASKS_PER_PAGE),
                       sql_text(viewer_project_filter(viewer))),
            error);
        for (size_t i = 0; rows && i < rows->count; i++) {
            after_time = sql_row(rows, i)[0].integer;
            g_string_assign(after_id, sql_row(rows, i)[1].bytes);
            if (!store_dump_task(store, viewer, after_id->str, sink, error))
                return false;
        }
        if (!rows || rows->count < TASKS_PER_PAGE)
            return rows != NULL;
    }
}

bool store_get_head(Pb__TaskHead **head, Store *store, Viewer viewer, Arena *arena,
                    const char *task_id, GError **error)
{
    if (!viewer_check_sees_all_projects(viewer, error))
        return false;
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    return read_head(head, lease.sql, arena, task_id, error);
}

/* A queued task is held by giving it a claim that no host knows and that never expires. */
bool store_put_head(Store *store, Viewer viewer, const Pb__TaskHead *head, GError **error)
{
    if (!viewer_check_sees_all_projects(viewer, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    const Pb__Task *task = head->task;
    bool has_claim = head->leased || task->status == PB__TASK_STATUS__TASK_STATUS_QUEUED;
    g_autofree char *claim_id = has_claim ? g_uuid_string_random() : NULL;
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "INSERT INTO task (task_id, created_at, claim_id, host, status, goal, history, summary,"
        " answer, started_at, finished_at, heard_at, platform, labels, app, device,"
        " cancel_requested, verified, start_by, project, submitted_by, options)"
        " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17,"
        " $18, $19, $20, $21, $22)"
        " ON CONFLICT (task_id) DO UPDATE SET host = $4, status = $5, goal = $6, history = $7,"
        " summary = $8, answer = $9, started_at = $10, finished_at = $11, heard_at = $12,"
        " device = $16, cancel_requested = $17, verified = $18,"
        " claim_id = CASE task.status WHEN 'queued' THEN $3 ELSE task.claim_id END,"
        " lease_until = CASE WHEN task.status <> 'queued' THEN task.lease_until END"
        " WHERE task.created_at = $2 AND task.project = $20 AND task.host IN ('', $4)"
        " AND task.status IN ('queued', 'running', 'lost', $5) RETURNING 1",
        SQL_PARAMS(sql_text(task->task_id), table_time(task->created_at), sql_text(claim_id),
                   sql_text(task->host),
                   sql_text(message_enum_name(arena, &pb__task_status__descriptor, task->status)),
                   sql_text(task->goal),
                   sql_text(message_enum_name(arena, &pb__history__descriptor, task->history)),
                   sql_text(task->summary), sql_text(task->answer), table_time(task->started_at),
                   table_time(task->finished_at), table_time(head->heard_at),
                   sql_text(message_enum_name(arena, &pb__platform__descriptor, task->platform)),
                   queue_labels(arena, task->labels, task->n_labels, task->options != NULL),
                   sql_text(task->app), sql_text(task->device), sql_boolean(task->cancel_requested),
                   sql_boolean(task->verified), table_time(task->start_by), sql_text(task->project),
                   sql_text(task->submitted_by), table_encoded(arena, task->options)),
        error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return FAULT(error, FAULT_ABORTED, "task %s has changed meanwhile", task->task_id);
    return true;
}

bool store_release_task(Store *store, Viewer viewer, const char *task_id, GError **error)
{
    if (!viewer_check_sees_all_projects(viewer, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    return sql_pool_query(store->pool, arena,
                          "UPDATE task SET claim_id = NULL, device = NULL"
                          " WHERE task_id = $1 AND status = 'queued' AND lease_until IS NULL",
                          SQL_PARAMS(sql_text(task_id)), error) != NULL;
}

bool store_has_event(bool *is_stored, Store *store, Viewer viewer, const Event *event,
                     GError **error)
{
    if (!viewer_check_sees_all_projects(viewer, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    const ProtobufCMessage *record = event_record(event);
    const Table *const *table = schema_records;
    while ((*table)->type != record->descriptor)
        table++;
    SqlValue *row = ARENA_NEW(arena, SqlValue, (*table)->width);
    table_row(row, arena, *table, record);

    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    g_autoptr(GError) cause = NULL;
    *is_stored = table_get(lease.sql, arena, *table, row, &cause) != NULL;
    if (*is_stored && !append_compare(&cause, lease.sql, *table, row, error))
        return false;
    if (cause)
        return fault_pass(error, &cause);
    return true;
}
