#include "traces/traces.h"

#include "base/fault.h"
#include "base/retry.h"
#include "base/stop.h"
#include "event/event.h"
#include "http/url.h"
#include "store/history.h"
#include "traces/task_reader.h"

#include <stdatomic.h>

enum { LEASE_MARGIN_MS = 5000, LONGEST_RETRY_MS = 30000 };

struct Traces {
    Arena *arena;
    Exporter exporter;
    const char *shown_url;
    bool has_retried_refused;
    atomic_bool stopping;
    GThread *thread;
};

static bool export_task(Outbox *outbox, const Exporter *exporter, TraceMark *mark, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    const Pb__Task *task =
        store_get_task(exporter->store, VIEWER_SERVICE, arena, mark->task_id, &cause);
    if (fault_is(cause, FAULT_NOT_FOUND))
        return store_delete_trace_mark(exporter->store, mark->task_id, error);
    if (!task)
        return fault_pass(error, &cause);
    if (!event_status_is_final(task->status))
        return true; /* it was lost, and its host has just come back */
    outbox_open(outbox, mark);
    mark->is_complete = task_reader_send_spans(outbox, exporter, task, error);
    return mark->is_complete;
}

/* Returns how many tasks were due, or -1 on a fault. Sets `*met_refusal` if there was one. */
static int export_due(bool *met_refusal, Exporter *exporter, TraceSearch search, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *marks =
        store_find_due_traces(exporter->store, arena, search, exporter->target.projects, error);
    if (!marks)
        return -1;
    Outbox *outbox = outbox_new(arena, exporter);
    for (guint i = 0; i < marks->len; i++) {
        if (!deadline_check(exporter->stop, error) ||
            !export_task(outbox, exporter, marks->pdata[i], error))
            return -1;
    }
    if (!outbox_flush(outbox, error))
        return -1;
    for (guint i = 0; i < marks->len; i++)
        *met_refusal |= ((const TraceMark *)marks->pdata[i])->is_refused;
    return (int)marks->len;
}

/* Sets `*is_behind` if more is likely to be due at once. */
static bool export_some(bool *is_behind, Traces *traces, GError **error)
{
    Exporter *exporter = &traces->exporter;
    /* A restart may have fixed the settings. */
    if (!traces->has_retried_refused && !store_retry_refused_traces(exporter->store, error))
        return false;
    traces->has_retried_refused = true;

    bool met_refusal = false;
    int newest = export_due(&met_refusal, exporter, TRACE_SEARCH_NEWEST, error);
    if (newest < 0)
        return false;
    int older = export_due(&met_refusal, exporter, TRACE_SEARCH_SCAN, error);
    if (older < 0)
        return false;
    *is_behind = !met_refusal && (newest == TRACE_MOST_DUE || older > 0);
    if (older == TRACE_MOST_DUE)
        return true; /* this part of the scan has more */
    return store_advance_trace_scan(exporter->store, error);
}

typedef enum { PASS_FAILED, PASS_SKIPPED, PASS_DONE, PASS_BEHIND } PassResult;

static PassResult run_pass(Traces *traces, GError **error)
{
    const Exporter *exporter = &traces->exporter;
    bool is_taken, is_behind;
    if (!store_take_trace_lease(&is_taken, exporter->store, exporter->holder, exporter->lease_ms,
                                error))
        return PASS_FAILED;
    if (!is_taken)
        return PASS_SKIPPED;
    bool is_exported = export_some(&is_behind, traces, error);
    store_release_trace_lease(exporter->store, exporter->holder);
    if (!is_exported)
        return PASS_FAILED;
    return is_behind ? PASS_BEHIND : PASS_DONE;
}

static void *work(void *context)
{
    Traces *traces = context;
    Exporter *exporter = &traces->exporter;
    gint64 delay_ms = exporter->target.delay_ms;
    Retry retry = {.first_ms = delay_ms, .longest_ms = MAX(delay_ms, LONGEST_RETRY_MS)};
    while (!traces->stopping) {
        g_autoptr(GError) error = NULL;
        exporter->wait_ms = RETRY_BY_POLICY;
        PassResult result = run_pass(traces, &error);
        if (result != PASS_SKIPPED)
            metrics_record(exporter->metrics, METRIC_TRACES_UP, "", result != PASS_FAILED);
        if (result >= PASS_DONE && retry.count > 0) {
            g_message("traces are being sent again");
            retry.count = 0;
        }
        if (result != PASS_FAILED) {
            deadline_sleep(exporter->stop, result == PASS_BEHIND ? 0 : delay_ms, NULL);
        } else if (!traces->stopping) {
            if (retry.count == 0)
                g_warning("cannot send traces to %s, and will keep trying: %s", traces->shown_url,
                          error->message);
            retry_wait(&retry, exporter->stop, exporter->wait_ms);
        }
    }
    return NULL;
}

Traces *traces_start(Store *store, Metrics *metrics, TraceTarget target)
{
    if (!target.url)
        return NULL;
    Arena *arena = arena_new();
    Traces *traces = ARENA_NEW(arena, Traces, 1);
    traces->arena = arena;
    traces->shown_url = url_for_display(arena, target.url);
    traces->exporter = (Exporter){
        .store = store,
        .metrics = metrics,
        .target = target,
        .client = arena_adopt(arena, http_client_new(), (GDestroyNotify)http_client_free),
        .holder = arena_adopt(arena, g_uuid_string_random(), g_free),
        .lease_ms = target.timeout_ms + LEASE_MARGIN_MS,
        .stop = stop_when_set(&traces->stopping),
    };
    g_message("traces go to %s, %s prompts", traces->shown_url,
              target.with_content ? "with" : "without");
    traces->thread = g_thread_new("traces", work, traces);
    return traces;
}

void traces_stop(Traces *traces)
{
    traces->stopping = true;
    g_thread_join(traces->thread);
    arena_free(traces->arena);
}
