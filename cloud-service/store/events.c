#include "store/events.h"

#include "base/fault.h"
#include "event/reason.h"
#include "store/append.h"
#include "store/approvals.h"
#include "store/schema.h"
#include "store/spend_tally.h"

#include <string.h>

/* What happens to a task, whose id is $1, when a record is first stored. NULL if nothing does. */
static const char *effect_of(const Table *table)
{
    if (table == &schema_task_start)
        return "UPDATE task SET goal = coalesce(nullif(task.goal, ''), s.goal),"
               " started_at = s.started_at,"
               " app = CASE WHEN claim_id IS NULL THEN coalesce(s.app, task.app) ELSE task.app END,"
               " platform = CASE WHEN claim_id IS NULL AND s.platform <> 'unspecified' THEN "
               "s.platform ELSE task.platform END,"
               " device = CASE WHEN claim_id IS NULL THEN coalesce(s.device, task.device) ELSE "
               "task.device END,"
               " history = CASE s.history WHEN 'not_reported' THEN s.history ELSE task.history END"
               " FROM task_start s WHERE s.task_id = $1 AND task.task_id = $1";
    if (table == &schema_task_finish)
        return "UPDATE task SET status = f.status, summary = f.summary, answer = f.answer,"
               " finished_at = f.finished_at, verified = f.verified"
               " FROM task_finish f WHERE f.task_id = $1 AND task.task_id = $1";
    return NULL;
}

typedef struct {
    const Store *store;
    Sql *sql;
    Arena *arena;
    GPtrArray *events; /* of ReportedEvent */
    gint64 *ended;     /* how many tasks it ends, for each status */
    GHashTable *tasks; /* the row that lock_tasks read for each, by id */
    SpendTally *spend;
} Batch;

/* The columns of that row. */
enum { TASK_ID, TASK_HOST, TASK_PROJECT, TASK_STATUS, TASK_SUBMITTER, TASK_CREATED_AT };

/* One row of (task_id, host, created_at, heard_at, project) for each task, from its first event. */
static SqlRows *task_rows(const Batch *batch)
{
    GHashTable *seen = arena_text_table(batch->arena);
    SqlRows *rows = sql_rows_new(batch->arena, batch->events->len, 5);
    gint64 now = g_get_real_time();
    rows->count = 0;
    for (guint i = 0; i < batch->events->len; i++) {
        const ReportedEvent *reported = batch->events->pdata[i];
        const char *task_id = event_task_id(reported->event);
        if (!g_hash_table_add(seen, (char *)task_id))
            continue;
        SqlValue *row = sql_row(rows, rows->count++);
        row[0] = sql_text(task_id);
        row[1] = sql_text(reported->viewer.name);
        row[2] = row[3] = sql_integer(now++); /* so that tasks list in the order of arrival */
        row[4] = sql_text(reported->viewer.project);
    }
    sql_rows_sort(rows);
    return rows;
}

/* Rejects an event for a task that its host does not own. A queued or deleted task has no owner.
 * Of another project's task, the host learns only that its id is taken. */
static void reject_if_foreign(ReportedEvent *reported, const SqlValue *task)
{
    bool is_in_project = g_str_equal(task[TASK_PROJECT].bytes, reported->viewer.project);
    if (is_in_project && g_str_equal(task[TASK_HOST].bytes, reported->viewer.name))
        return;
    const char *status = is_in_project ? task[TASK_STATUS].bytes : "";
    const char *words = "belongs to another host";
    const char *reason = REASON_TASK_NOT_OWNED;
    if (g_str_equal(status, "queued")) {
        words = "is queued, and no host has started it";
    } else if (g_str_equal(status, "deleted")) {
        words = REASON_TASK_DELETED_WORDS;
        reason = REASON_TASK_DELETED;
    }
    g_set_error(&reported->rejection, fault_quark(), FAULT_PERMISSION_DENIED,
                "task %s %s; use a new task id", task[TASK_ID].bytes, words);
    fault_set_reason(&reported->rejection, reason);
}

#define IS_OWNER "(task.host = excluded.host AND task.project = excluded.project)"

/* Creates the tasks that are new, and locks all of them until the commit, so that one transaction
 * at a time writes to a task. Rejects the events of hosts that do not own theirs. */
static bool lock_tasks(const Batch *batch, GError **error)
{
    const SqlRows *rows = sql_insert(
        batch->sql, batch->arena, "task (task_id, host, created_at, heard_at, project)",
        task_rows(batch),
        "ON CONFLICT (task_id) DO UPDATE SET"
        " heard_at = CASE WHEN " IS_OWNER " THEN excluded.heard_at ELSE task.heard_at END,"
        " screenshots_removed = task.screenshots_removed AND NOT " IS_OWNER
        " RETURNING task_id, host, project, status, CASE WHEN claim_id IS NULL AND"
        " submitted_by = '' THEN host ELSE submitted_by END, created_at",
        error);
    if (!rows)
        return false;

    for (size_t i = 0; i < rows->count; i++)
        g_hash_table_insert(batch->tasks, (char *)sql_row(rows, i)[TASK_ID].bytes,
                            sql_row(rows, i));
    for (guint i = 0; i < batch->events->len; i++) {
        ReportedEvent *reported = batch->events->pdata[i];
        reject_if_foreign(reported,
                          g_hash_table_lookup(batch->tasks, event_task_id(reported->event)));
    }
    return true;
}

static void count_spend(const Batch *batch, const ReportedEvent *reported)
{
    const Event *event = reported->event;
    const SqlValue *task = g_hash_table_lookup(batch->tasks, event_task_id(event));
    Spender spender = {
        .project = task[TASK_PROJECT].bytes,
        .submitter = task[TASK_SUBMITTER].bytes,
        .time = reported->is_imported ? task[TASK_CREATED_AT].integer : g_get_real_time(),
    };
    if (event->event_case == PB__REPORT_REQUEST__EVENT_DECISION)
        spend_tally_add(batch->spend, spender, event->decision->model, event->decision->usage);
    if (event->event_case == PB__REPORT_REQUEST__EVENT_MODEL_MISS)
        spend_tally_add(batch->spend, spender, event->model_miss->model, event->model_miss->usage);
}

static bool add_to_backlog(const Batch *batch, const SqlRows *rows, const bool *is_new,
                           GError **error)
{
    SqlRows *keys = sql_rows_new(batch->arena, rows->count, 3);
    gint64 now = g_get_real_time();
    keys->count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (!is_new[i])
            continue;
        SqlValue *key = sql_row(keys, keys->count++);
        memcpy(key, sql_row(rows, i), 2 * sizeof *key);
        key[2] = sql_integer(now++);
    }
    return sql_defer_over(batch->sql, "INSERT INTO search_backlog (task_id, step_index, stored_at)",
                          keys, "", error);
}

static bool store_kind(const Batch *batch, const Table *table, GError **error)
{
    GPtrArray *events = arena_list(batch->arena);
    for (guint i = 0; i < batch->events->len; i++) {
        ReportedEvent *reported = batch->events->pdata[i];
        if (!reported->rejection && event_record(reported->event)->descriptor == table->type)
            g_ptr_array_add(events, reported);
    }
    if (events->len == 0)
        return true;

    SqlRows *rows = sql_rows_new(batch->arena, events->len, table->width);
    for (guint i = 0; i < events->len; i++)
        table_row(sql_row(rows, i), batch->arena, table,
                  event_record(((ReportedEvent *)events->pdata[i])->event));
    const bool *is_new = append_rows(batch->store, batch->sql, batch->arena, table, rows, error);
    if (!is_new)
        return false;
    if (table == &schema_decision && !add_to_backlog(batch, rows, is_new, error))
        return false;

    const char *effect = effect_of(table);
    for (guint i = 0; i < events->len; i++) {
        const SqlValue *row = sql_row(rows, i);
        ReportedEvent *reported = events->pdata[i];
        if (!is_new[i] && !append_compare(&reported->rejection, batch->sql, table, row, error))
            return false;
        if (is_new[i])
            count_spend(batch, reported);
        if (is_new[i] && table == &schema_task_finish)
            batch->ended[reported->event->task_finished->status]++;
        if (is_new[i] && effect && !sql_execute(batch->sql, effect, SQL_PARAMS(row[0]), error))
            return false;
        if (is_new[i] && !approvals_apply_event(batch->sql, reported, error))
            return false;
    }
    return true;
}

static bool store_batch(Sql *sql G_GNUC_UNUSED, void *context, GError **error)
{
    const Batch *batch = context;
    if (!lock_tasks(batch, error))
        return false;
    for (size_t i = 0; i < SCHEMA_RECORD_KINDS; i++) {
        if (!store_kind(batch, schema_records[i], error))
            return false;
    }
    return spend_tally_write(batch->spend, batch->sql, error);
}

/* If the database refuses the data, bisects the batch to find the bad event, so that it does not
 * block the others. */
static bool commit(Store *store, Sql *sql, void **events, guint count, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    gint64 ended[STORE_STATUSES] = {0};
    Batch batch = {store,
                   sql,
                   arena,
                   arena_list(arena),
                   ended,
                   arena_text_table(arena),
                   spend_tally_new(arena)};
    for (guint i = 0; i < count; i++) {
        g_clear_error(&((ReportedEvent *)events[i])->rejection);
        g_ptr_array_add(batch.events, events[i]);
    }
    if (sql_transaction(sql, store_batch, &batch, &cause)) {
        for (int status = 0; status < STORE_STATUSES; status++)
            store->ended[status] += ended[status];
        return true;
    }
    if (!fault_is(cause, FAULT_INVALID_ARGUMENT))
        return fault_pass(error, &cause);
    if (count > 1) {
        if (!commit(store, sql, events, count / 2, error))
            return false;
        return commit(store, sql, events + count / 2, count - count / 2, error);
    }

    ReportedEvent *refused = events[0];
    g_clear_error(&refused->rejection);
    refused->rejection = g_steal_pointer(&cause);
    return true;
}

static void notify_listeners(Store *store, const GPtrArray *events)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < events->len; i++) {
        const char *task_id = event_task_id(((const ReportedEvent *)events->pdata[i])->event);
        if (g_hash_table_add(seen, (char *)task_id))
            store_notify(store, STORE_TOPIC_TASK, task_id);
    }
    store_notify(store, STORE_TOPIC_DECISIONS);
}

bool store_events(Store *store, GPtrArray *reported, GError **error)
{
    g_autoptr(GPtrArray) valid = g_ptr_array_new();
    for (guint i = 0; i < reported->len; i++) {
        if (!((ReportedEvent *)reported->pdata[i])->rejection)
            g_ptr_array_add(valid, reported->pdata[i]);
    }
    if (valid->len == 0)
        return true;
    g_auto(SqlLease) lease = sql_pool_lease(store->report_pool, error);
    if (!lease.sql || !commit(store, lease.sql, valid->pdata, valid->len, error))
        return false;
    notify_listeners(store, valid);
    return true;
}
