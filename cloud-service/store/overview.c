#include "store/overview.h"

#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "store/overview_details.h"

enum {
    SHORTEST_PERIOD_SECONDS = 60,
    MOST_PERIODS = 366,
    QUARTER_HOUR_SECONDS = 900,
    LONGEST_OWN_PERIOD_SECONDS = 2 * 24 * 3600,
};

#define TOTAL(column) ", CAST(sum(" column ") AS BIGINT)"
#define HAS_FAILED "status IN ('failed', 'error', 'lost')"
#define HAS_ENDED "status IN ('succeeded', 'failed', 'error', 'lost')"

/* In microseconds. */
typedef struct {
    gint64 bounds[MOST_PERIODS + 1]; /* where each period starts, and where the last ends */
    size_t count;
    gint64 slice; /* divides every period */
} Span;

static bool read_equal_periods(Span *span, const Pb__GetOverviewRequest *request, GError **error)
{
    if (request->period_seconds < SHORTEST_PERIOD_SECONDS)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "period_seconds must be at least %d",
                     SHORTEST_PERIOD_SECONDS);
    if (request->period_count < 1 || request->period_count > MOST_PERIODS)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "period_count must be 1 to %d", MOST_PERIODS);
    span->count = request->period_count;
    span->slice = (gint64)request->period_seconds * G_USEC_PER_SEC;
    for (size_t i = 0; i < span->count; i++)
        span->bounds[i + 1] = span->bounds[i] + span->slice;
    return true;
}

static bool read_own_periods(Span *span, const Pb__GetOverviewRequest *request, GError **error)
{
    if (request->n_period_lengths > MOST_PERIODS)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "period_lengths must have at most %d lengths",
                     MOST_PERIODS);
    span->count = request->n_period_lengths;
    span->slice = (gint64)QUARTER_HOUR_SECONDS * G_USEC_PER_SEC;
    for (size_t i = 0; i < span->count; i++) {
        const guint32 seconds = request->period_lengths[i];
        if (seconds == 0 || seconds % QUARTER_HOUR_SECONDS || seconds > LONGEST_OWN_PERIOD_SECONDS)
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "period_lengths must be multiples of %d, up to %d", QUARTER_HOUR_SECONDS,
                         LONGEST_OWN_PERIOD_SECONDS);
        span->bounds[i + 1] = span->bounds[i] + (gint64)seconds * G_USEC_PER_SEC;
    }
    return true;
}

static bool read_span(Span *span, Arena *arena, const Pb__GetOverviewRequest *request,
                      GError **error)
{
    if (!request->since || !timestamp_is_valid(request->since))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "since is required, and must be within the years 1 to 9999");
    span->bounds[0] = timestamp_microseconds(request->since);
    const bool is_read = request->n_period_lengths > 0 ? read_own_periods(span, request, error)
                                                       : read_equal_periods(span, request, error);
    if (!is_read)
        return false;
    if (!timestamp_is_valid(timestamp_new(arena, span->bounds[span->count - 1])))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the last period must start by the year 9999");
    return true;
}

static void add_slice(Pb__Period *period, const SqlValue *row)
{
    period->tasks += (guint32)row[1].integer;
    period->succeeded += (guint32)row[2].integer;
    period->failed += (guint32)row[3].integer;
    period->verified += (guint32)row[4].integer;
    period->ended_tasks_with_steps += (guint32)row[5].integer;
    period->steps_of_ended_tasks += (guint64)row[6].integer;
    period->steps += (guint64)row[7].integer;
    period->model_calls += (guint64)row[8].integer;
    period->latency_ms += (guint64)row[9].integer;
    period->input_tokens += (guint64)row[10].integer;
    period->output_tokens += (guint64)row[11].integer;
}

static GPtrArray *read_periods(Store *store, Viewer viewer, Arena *arena, const Span *span,
                               GError **error)
{
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "SELECT (created_at - $1) / $4, count(*), count(*) FILTER (WHERE status = 'succeeded'),"
        " count(*) FILTER (WHERE " HAS_FAILED "),"
        " count(*) FILTER (WHERE status = 'succeeded' AND verified),"
        " count(*) FILTER (WHERE " HAS_ENDED " AND step_count > 0)" //
        TOTAL("CASE WHEN " HAS_ENDED " THEN step_count ELSE 0 END") //
        TOTAL("step_count") TOTAL("timed_steps") TOTAL("model_ms")  //
        TOTAL("input_tokens") TOTAL("output_tokens") " FROM task WHERE " OVERVIEW_IN_SCOPE
                                                     " GROUP BY 1 ORDER BY 1",
        SQL_PARAMS(sql_integer(span->bounds[0]), sql_integer(span->bounds[span->count]),
                   sql_text(viewer.project), sql_integer(span->slice)),
        error);
    if (!rows)
        return NULL;
    GPtrArray *periods = arena_list(arena);
    size_t next_row = 0;
    for (size_t i = 0; i < span->count; i++) {
        Pb__Period *period = message_new(arena, &pb__period__descriptor);
        period->start = timestamp_new(arena, span->bounds[i]);
        const gint64 end_slice = (span->bounds[i + 1] - span->bounds[0]) / span->slice;
        while (next_row < rows->count && sql_row(rows, next_row)[0].integer < end_slice)
            add_slice(period, sql_row(rows, next_row++));
        g_ptr_array_add(periods, period);
    }
    return periods;
}

Pb__GetOverviewResponse *store_get_overview(Store *store, Viewer viewer, Arena *arena,
                                            const Pb__GetOverviewRequest *request, GError **error)
{
    if (!viewer_check_sees_all(viewer, error))
        return NULL;
    Span span = {0};
    if (!read_span(&span, arena, request, error))
        return NULL;
    const GPtrArray *periods = read_periods(store, viewer, arena, &span, error);
    if (!periods)
        return NULL;
    Pb__GetOverviewResponse *response = message_new(arena, &pb__get_overview_response__descriptor);
    MESSAGE_SET_LIST(response, periods, periods);
    const OverviewScope scope = {viewer.project, span.bounds[0], span.bounds[span.count]};
    return overview_add_details(response, store, arena, scope, error) ? response : NULL;
}
