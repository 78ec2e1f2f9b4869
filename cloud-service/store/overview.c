#include "store/overview.h"

#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"

enum { SHORTEST_PERIOD_SECONDS = 60, MOST_PERIODS = 366 };

#define IN_RANGE                                                                            \
    " FROM task WHERE project = $3 AND created_at >= $1 AND created_at < $2 AND status <> " \
    "'deleted'"
#define TOTAL(column) ", CAST(sum(" column ") AS BIGINT)"

/* In microseconds. */
typedef struct {
    gint64 start, end, period;
} TimeRange;

static bool read_range(TimeRange *range, Arena *arena, const Pb__GetOverviewRequest *request,
                       GError **error)
{
    if (!request->since || !timestamp_is_valid(request->since))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "since is required, and must be within the years 1 to 9999");
    if (request->period_seconds < SHORTEST_PERIOD_SECONDS)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "period_seconds must be at least %d",
                     SHORTEST_PERIOD_SECONDS);
    if (request->period_count < 1 || request->period_count > MOST_PERIODS)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "period_count must be 1 to %d", MOST_PERIODS);
    range->start = timestamp_microseconds(request->since);
    range->period = (gint64)request->period_seconds * G_USEC_PER_SEC;
    range->end = range->start + range->period * request->period_count;
    if (!timestamp_is_valid(timestamp_new(arena, range->end - range->period)))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the last period must start by the year 9999");
    return true;
}

static GPtrArray *read_periods(Store *store, Viewer viewer, Arena *arena, TimeRange range,
                               GError **error)
{
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "SELECT (created_at - $1) / $4, count(*), count(*) FILTER (WHERE status = 'succeeded'),"
        " count(*) FILTER (WHERE status IN ('failed', 'error', 'lost'))" //
        TOTAL("step_count") TOTAL("timed_steps") TOTAL("model_ms")       //
        TOTAL("input_tokens") TOTAL("output_tokens") IN_RANGE " GROUP BY 1",
        SQL_PARAMS(sql_integer(range.start), sql_integer(range.end), sql_text(viewer.project),
                   sql_integer(range.period)),
        error);
    if (!rows)
        return NULL;
    GPtrArray *periods = arena_list(arena);
    for (gint64 start = range.start; start < range.end; start += range.period) {
        Pb__Period *period = message_new(arena, &pb__period__descriptor);
        period->start = timestamp_new(arena, start);
        g_ptr_array_add(periods, period);
    }
    for (size_t i = 0; i < rows->count; i++) {
        const SqlValue *row = sql_row(rows, i);
        Pb__Period *period = periods->pdata[row[0].integer];
        period->tasks = (guint32)row[1].integer;
        period->succeeded = (guint32)row[2].integer;
        period->failed = (guint32)row[3].integer;
        period->steps = (guint64)row[4].integer;
        period->model_calls = (guint64)row[5].integer;
        period->latency_ms = (guint64)row[6].integer;
        period->input_tokens = (guint64)row[7].integer;
        period->output_tokens = (guint64)row[8].integer;
    }
    return periods;
}

/* This reads steps, so it is limited to the newest 2,000 tasks. The page is a subquery, and not a
 * join, to keep PostgreSQL from reading the whole log. */
static GPtrArray *read_pages(Store *store, Viewer viewer, Arena *arena, TimeRange range,
                             GError **error)
{
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "WITH judged AS MATERIALIZED (SELECT outcome, (SELECT substr(page, 1, 1000)"
        "  FROM planner_decision_log d WHERE d.task_id = v.task_id AND d.step_index = v.step_index)"
        "  AS page FROM step_verdict v WHERE outcome IN ('met', 'not_met') AND task_id IN"
        "  (SELECT task_id" IN_RANGE " ORDER BY created_at DESC LIMIT 2000))"
        " SELECT page, count(*), count(*) FILTER (WHERE outcome = 'not_met') FROM judged"
        " WHERE page <> '' GROUP BY page HAVING count(*) FILTER (WHERE outcome = 'not_met') > 0"
        " ORDER BY 3 DESC, 2, 1 LIMIT 10",
        SQL_PARAMS(sql_integer(range.start), sql_integer(range.end), sql_text(viewer.project)),
        error);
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

Pb__GetOverviewResponse *store_get_overview(Store *store, Viewer viewer, Arena *arena,
                                            const Pb__GetOverviewRequest *request, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    TimeRange range;
    if (!read_range(&range, arena, request, error))
        return NULL;
    const GPtrArray *periods = read_periods(store, viewer, arena, range, error);
    if (!periods)
        return NULL;
    const GPtrArray *pages = read_pages(store, viewer, arena, range, error);
    if (!pages)
        return NULL;
    Pb__GetOverviewResponse *response = message_new(arena, &pb__get_overview_response__descriptor);
    MESSAGE_SET_LIST(response, periods, periods);
    MESSAGE_SET_LIST(response, pages, pages);
    return response;
}
