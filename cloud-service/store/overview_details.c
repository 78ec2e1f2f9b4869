#include "store/overview_details.h"

#include "base/json_doc.h"
#include "message/message.h"
#include "message/timestamp.h"

#include <string.h>

enum { MOST_MODELS = 20 };

#define MOST_TASKS "2000"
#define LATEST_FIRST " FROM task WHERE " OVERVIEW_IN_SCOPE " ORDER BY created_at DESC"

static const SqlRows *query_scope(Store *store, Arena *arena, const char *query,
                                  OverviewScope scope, GError **error)
{
    return sql_pool_query(
        store->pool, arena, query,
        SQL_PARAMS(sql_integer(scope.start), sql_integer(scope.end), sql_text(scope.project)),
        error);
}

/* Narrows by time, so that a list or a search can cover the same tasks. A browser's times are in
 * milliseconds, so the new start is too. */
static bool narrow_to_latest(OverviewScope *scope, Store *store, Arena *arena, GError **error)
{
    const SqlRows *rows =
        query_scope(store, arena, "SELECT created_at" LATEST_FIRST " LIMIT 1 OFFSET " MOST_TASKS,
                    *scope, error);
    if (!rows)
        return false;
    if (rows->count > 0)
        scope->start = (rows->cells[0].integer / 1000 + 1) * 1000;
    return true;
}

/* The page is a subquery, and not a join, to keep PostgreSQL from reading the whole log. */
static GPtrArray *read_pages(Store *store, Arena *arena, OverviewScope scope, GError **error)
{
    const SqlRows *rows = query_scope(
        store, arena,
        "WITH judged AS MATERIALIZED (SELECT outcome, (SELECT substr(page, 1, 1000)"
        "  FROM planner_decision_log d WHERE d.task_id = v.task_id AND d.step_index = v.step_index)"
        "  AS page FROM step_verdict v WHERE outcome IN ('met', 'not_met') AND task_id IN"
        "  (SELECT task_id" LATEST_FIRST " LIMIT " MOST_TASKS "))"
        " SELECT page, count(*), count(*) FILTER (WHERE outcome = 'not_met') FROM judged"
        " WHERE page <> '' GROUP BY page HAVING count(*) FILTER (WHERE outcome = 'not_met') > 0"
        " ORDER BY 3 DESC, 2, 1 LIMIT 10",
        scope, error);
    if (!rows)
        return NULL;
    GPtrArray *pages = arena_list(arena);
    for (size_t i = 0; i < rows->count; i++) {
        Pb__PageRecord *page = message_new(arena, &pb__page_record__descriptor);
        page->page = sql_row(rows, i)[0].bytes;
        page->judged = (guint32)sql_row(rows, i)[1].integer;
        page->unmet = (guint32)sql_row(rows, i)[2].integer;
        g_ptr_array_add(pages, page);
    }
    return pages;
}

/* The columns of read_finishes. */
enum { FINISH_MODEL, FINISH_HAS_SUCCEEDED, FINISH_IS_VERIFIED, FINISH_ARGUMENTS };

/* A row for each task that ended with a model's call of finish. Only a task that failed has the
 * call's arguments, and only if the host took the call. */
static const SqlRows *read_finishes(Store *store, Arena *arena, OverviewScope scope, GError **error)
{
    return query_scope(
        store, arena,
        "WITH latest AS MATERIALIZED (SELECT task_id, status, verified, step_count" LATEST_FIRST
        "  LIMIT " MOST_TASKS ")"
        " SELECT substr(d.model, 1, 200), t.status = 'succeeded', t.verified,"
        "  CASE WHEN t.status = 'failed' AND length(d.arguments_json) <= 16384 AND"
        "   (SELECT success FROM step_result r"
        "    WHERE r.task_id = d.task_id AND r.step_index = d.step_index)"
        "  THEN d.arguments_json END"
        " FROM latest t CROSS JOIN planner_decision_log d"
        " WHERE d.task_id = t.task_id AND d.step_index = t.step_count AND d.tool_name = 'finish'"
        " AND d.model <> '' AND t.status IN ('succeeded', 'failed')",
        scope, error);
}

/* Otherwise the model gave up. */
static bool claims_success(const SqlValue *finish)
{
    if (finish[FINISH_HAS_SUCCEEDED].integer)
        return true;
    const SqlValue *text = &finish[FINISH_ARGUMENTS];
    if (text->is_null)
        return false;
    g_autoptr(Arena) arena = arena_new();
    const json_t *arguments = json_doc_parse(arena, text->bytes, text->size, NULL);
    return json_is_true(json_object_get(arguments, "success"));
}

static gint64 claim_count(const Pb__ModelRecord *record)
{
    return (gint64)record->unchecked + record->confirmed + record->refuted;
}

static int by_claims(const void *a, const void *b)
{
    const Pb__ModelRecord *one = *(const Pb__ModelRecord *const *)a;
    const Pb__ModelRecord *other = *(const Pb__ModelRecord *const *)b;
    if (claim_count(one) == claim_count(other))
        return strcmp(one->model, other->model);
    return claim_count(one) > claim_count(other) ? -1 : 1;
}

static GPtrArray *read_models(Store *store, Arena *arena, OverviewScope scope, GError **error)
{
    const SqlRows *finishes = read_finishes(store, arena, scope, error);
    if (!finishes)
        return NULL;
    GPtrArray *records = arena_list(arena);
    GHashTable *by_model = arena_text_table(arena);
    for (size_t i = 0; i < finishes->count; i++) {
        const SqlValue *finish = sql_row(finishes, i);
        if (!claims_success(finish))
            continue;
        Pb__ModelRecord *record = g_hash_table_lookup(by_model, finish[FINISH_MODEL].bytes);
        if (!record) {
            record = message_new(arena, &pb__model_record__descriptor);
            record->model = finish[FINISH_MODEL].bytes;
            g_hash_table_insert(by_model, (char *)record->model, record);
            g_ptr_array_add(records, record);
        }
        if (!finish[FINISH_HAS_SUCCEEDED].integer)
            record->refuted++;
        else if (finish[FINISH_IS_VERIFIED].integer)
            record->confirmed++;
        else
            record->unchecked++;
    }
    g_ptr_array_sort(records, by_claims);
    g_ptr_array_set_size(records, (int)MIN(records->len, MOST_MODELS));
    return records;
}

bool overview_add_details(Pb__GetOverviewResponse *response, Store *store, Arena *arena,
                          OverviewScope scope, GError **error)
{
    if (!narrow_to_latest(&scope, store, arena, error))
        return false;
    const GPtrArray *pages = read_pages(store, arena, scope, error);
    if (!pages)
        return false;
    const GPtrArray *models = read_models(store, arena, scope, error);
    if (!models)
        return false;
    response->details_since = timestamp_new(arena, scope.start);
    MESSAGE_SET_LIST(response, pages, pages);
    MESSAGE_SET_LIST(response, models, models);
    return true;
}
