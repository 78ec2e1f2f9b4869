#include "store/suite_runs.h"

#include "base/fault.h"
#include "base/json_doc.h"
#include "message/message.h"
#include "store/audit.h"
#include "store/listing.h"
#include "store/schema.h"

#include <string.h>

#define OF_RUN " WHERE project = $1 AND run_id = $2"

static Pb__SuiteRun *read_run(Sql *sql, Arena *arena, const char *project, const char *run_id,
                              GError **error)
{
    const char *query = arena_printf(arena, "SELECT %s FROM suite_run" OF_RUN,
                                     table_select_list(arena, &schema_suite_run));
    const SqlRows *rows =
        sql_query(sql, arena, query, SQL_PARAMS(sql_text(project), sql_text(run_id)), error);
    if (!rows)
        return NULL;
    if (rows->count == 0)
        return FAULT_NULL(error, FAULT_NOT_FOUND, "there is no suite run %s", run_id);
    return table_message(arena, &schema_suite_run, rows->cells);
}

typedef struct {
    Viewer viewer;
    Arena *arena;
    const Pb__PutSuiteRunRequest *request;
    Pb__SuiteRun *stored;
} Put;

/* Adds the run if it is new, and locks it until the commit. */
static bool lock_run(Sql *sql, Put *put, GError **error)
{
    const Pb__SuiteRun *run = put->request->run;
    if (!sql_execute(
            sql,
            "INSERT INTO suite_run (project, run_id, suite, fleet, started_at, submitted_by,"
            " created_at) VALUES ($1, $2, $3, $4, $5, $6, whytap_now())"
            " ON CONFLICT (project, run_id) DO UPDATE SET fleet = suite_run.fleet",
            SQL_PARAMS(sql_text(put->viewer.project), sql_text(run->run_id), sql_text(run->suite),
                       sql_boolean(run->fleet), table_time(run->started_at),
                       sql_text(put->viewer.name)),
            error))
        return false;
    put->stored = read_run(sql, put->arena, put->viewer.project, run->run_id, error);
    if (!put->stored)
        return false;
    if (!g_str_equal(put->stored->submitted_by, put->viewer.name) ||
        !g_str_equal(put->stored->suite, run->suite))
        return FAULT(error, FAULT_ALREADY_EXISTS, "run_id %s is another run's; pick a new id",
                     run->run_id);
    return true;
}

static bool add_cases(Sql *sql, const Put *put, GError **error)
{
    enum { WIDTH = 17 };
    Arena *arena = put->arena;
    SqlRows *rows = sql_rows_new(arena, put->request->n_cases, WIDTH);
    for (size_t i = 0; i < rows->count; i++) {
        const Pb__CaseResult *result = put->request->cases[i];
        const SqlValue row[WIDTH] = {
            sql_text(put->viewer.project),
            sql_text(put->stored->run_id),
            sql_integer(result->position),
            sql_text(put->stored->suite),
            table_time(put->stored->created_at),
            sql_text(result->name),
            sql_text(result->variant),
            sql_text(message_enum_name(arena, &pb__case_outcome__descriptor, result->outcome)),
            sql_boolean(result->flaky),
            sql_boolean(result->healed),
            sql_text(result->task_id),
            table_list(arena, result->earlier_task_ids, result->n_earlier_task_ids),
            sql_text(result->device),
            sql_integer(result->duration_ms),
            sql_integer(result->failed_step),
            sql_text(result->file),
            sql_integer(result->line),
        };
        memcpy(sql_row(rows, i), row, sizeof row);
    }
    return sql_defer_over(
        sql,
        "INSERT INTO case_result (project, run_id, case_index, suite, created_at,"
        " name, variant, outcome, flaky, healed, task_id, earlier_task_ids, device,"
        " duration_ms, failed_step, flow_file, flow_line)",
        rows, "ON CONFLICT DO NOTHING", error);
}

#define COUNT(condition) "count(*) FILTER (WHERE " condition ")"

static bool update_run(Sql *sql, Put *put, GError **error)
{
    const Pb__SuiteRun *run = put->request->run;
    // clang-format off
    const char *update =
        "UPDATE suite_run SET finished_at = $3, interrupted = $4,"
        " (passed, failed, errors, skipped, flaky, healed) = (SELECT "
        COUNT("outcome = 'passed'") ", " COUNT("outcome = 'failed'") ", "
        COUNT("outcome = 'error'") ", " COUNT("outcome = 'skipped'") ", "
        COUNT("case_result.flaky") ", " COUNT("case_result.healed")
        " FROM case_result" OF_RUN ")" OF_RUN;
    // clang-format on
    if (!sql_execute(sql, update,
                     SQL_PARAMS(sql_text(put->viewer.project), sql_text(run->run_id),
                                table_time(run->finished_at), sql_boolean(run->interrupted)),
                     error))
        return false;
    put->stored = read_run(sql, put->arena, put->viewer.project, run->run_id, error);
    return put->stored != NULL;
}

static bool log_webhook_event(Sql *sql, const Put *put, GError **error)
{
    const Pb__SuiteRun *run = put->stored;
    json_t *data =
        json_pack("{ss ss ss ss sb sb si si si si si si}", "project", put->viewer.project, "run_id",
                  run->run_id, "suite", run->suite, "submitted_by", run->submitted_by, "fleet",
                  run->fleet, "interrupted", run->interrupted, "passed", (int)run->passed, "failed",
                  (int)run->failed, "errors", (int)run->errors, "skipped", (int)run->skipped,
                  "flaky", (int)run->flaky, "healed", (int)run->healed);
    const char *text = json_doc_dump(put->arena, json_doc_adopt(put->arena, data));
    return sql_execute(sql, "INSERT INTO webhook_event (type, data) VALUES ('suite.finished', $1)",
                       SQL_PARAMS(sql_text(text)), error);
}

static bool put_run(Sql *sql, void *context, GError **error)
{
    Put *put = context;
    if (!lock_run(sql, put, error))
        return false;
    if (put->stored->finished_at)
        return true;
    if (!add_cases(sql, put, error) || !update_run(sql, put, error))
        return false;
    return !put->stored->finished_at || log_webhook_event(sql, put, error);
}

Pb__SuiteRun *store_put_suite_run(Store *store, Viewer viewer, Arena *arena,
                                  const Pb__PutSuiteRunRequest *request, GError **error)
{
    Put put = {viewer, arena, request, NULL};
    return store_transaction(store, put_run, &put, error) ? put.stored : NULL;
}

Pb__SuiteRun *store_get_suite_run(Store *store, Viewer viewer, Arena *arena, const char *run_id,
                                  GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return NULL;
    return read_run(lease.sql, arena, viewer.project, run_id, error);
}

Pb__ListSuiteRunsResponse *store_list_suite_runs(Store *store, Viewer viewer, Arena *arena,
                                                 const Pb__ListSuiteRunsRequest *request,
                                                 GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    Listing listing = {
        .tables = {&schema_suite_run},
        .order = {{"suite_run.created_at", SQL_INTEGER}, {"suite_run.run_id", SQL_TEXT}},
        .descending = true,
    };
    listing_within_project(&listing, arena, viewer);
    if (*request->suite)
        listing_where(&listing, arena, "suite = ?", sql_text(request->suite));
    if (request->newest_only)
        listing_where(
            &listing, arena,
            "? AND NOT EXISTS (SELECT 1 FROM suite_run AS newer"
            " WHERE newer.project = suite_run.project AND newer.suite = suite_run.suite"
            " AND (newer.created_at, newer.run_id) > (suite_run.created_at, suite_run.run_id))",
            sql_boolean(true));
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__ListSuiteRunsResponse *response =
        message_new(arena, &pb__list_suite_runs_response__descriptor);
    MESSAGE_SET_LIST(response, runs, page.messages[0]);
    response->next_page_token = page.next_token;
    return response;
}

Pb__ListCaseResultsResponse *store_list_case_results(Store *store, Viewer viewer, Arena *arena,
                                                     const Pb__ListCaseResultsRequest *request,
                                                     GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    const Listing by_position = {
        .tables = {&schema_case_result},
        .order = {{"case_result.case_index", SQL_INTEGER}},
    };
    const Listing by_age = {
        .tables = {&schema_case_result},
        .order = {{"case_result.created_at", SQL_INTEGER},
                  {"(case_result.run_id || ' ' || case_result.case_index)", SQL_TEXT}},
        .descending = true,
    };
    Listing listing = *request->run_id ? by_position : by_age;
    listing_within_project(&listing, arena, viewer);
    if (*request->run_id)
        listing_where(&listing, arena, "run_id = ?", sql_text(request->run_id));
    if (*request->suite)
        listing_where(&listing, arena, "suite = ?", sql_text(request->suite));
    if (*request->name)
        listing_where(&listing, arena, "name = ?", sql_text(request->name));
    Page page;
    if (!listing_read(&page, store, arena, &listing, request->page_size, request->page_token,
                      error))
        return NULL;
    Pb__ListCaseResultsResponse *response =
        message_new(arena, &pb__list_case_results_response__descriptor);
    MESSAGE_SET_LIST(response, cases, page.messages[0]);
    response->next_page_token = page.next_token;
    return response;
}

typedef struct {
    Viewer viewer;
    const char *run_id;
} Deletion;

static bool delete_run(Sql *sql, void *context, GError **error)
{
    const Deletion *deletion = context;
    const Viewer viewer = deletion->viewer;
    g_autoptr(Arena) arena = arena_new();
    SqlParams key = SQL_PARAMS(sql_text(viewer.project), sql_text(deletion->run_id));
    const SqlRows *deleted =
        sql_query(sql, arena, "DELETE FROM suite_run" OF_RUN " RETURNING 1", key, error);
    if (!deleted)
        return false;
    if (deleted->count == 0)
        return FAULT(error, FAULT_NOT_FOUND, "there is no suite run %s", deletion->run_id);
    if (!sql_execute(sql, "DELETE FROM case_result" OF_RUN, key, error))
        return false;
    const AuditEntry entry = {viewer.project, viewer.name, "suite_run.delete", deletion->run_id,
                              NULL};
    return audit_write(sql, entry, error);
}

bool store_delete_suite_run(Store *store, Viewer viewer, const char *run_id, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return false;
    return store_transaction(store, delete_run, &(Deletion){viewer, run_id}, error);
}

int store_delete_old_suite_runs(Store *store, gint64 age_ms, int limit, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "SELECT project, run_id FROM suite_run WHERE created_at < whytap_now() - $1 LIMIT $2",
        SQL_PARAMS(sql_integer(age_ms * 1000), sql_integer(limit)), error);
    if (!rows)
        return -1;
    for (size_t i = 0; i < rows->count; i++) {
        const SqlValue *row = sql_row(rows, i);
        g_autoptr(GError) cause = NULL;
        store_delete_suite_run(store, VIEWER_PROJECT(row[0].bytes), row[1].bytes, &cause);
        /* NOT_FOUND means that another replica has deleted it. */
        if (cause && !fault_is(cause, FAULT_NOT_FOUND)) {
            fault_pass(error, &cause);
            return -1;
        }
    }
    return (int)rows->count;
}
