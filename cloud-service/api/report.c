/* HostService/Report. A stream's requests are taken in windows: while one is being committed the
 * next is read, and no more than that, so a slow database slows the sender. */
#include "api/event_reader.h"
#include "api/handlers.h"
#include "base/fault.h"
#include "message/message.h"

/* A window takes no further request once it has this much. */
enum { WINDOW_EVENTS = 256, WINDOW_BYTES = 1 << 20 };

enum { BACKLOG_WAIT_MS = 2 };

typedef struct {
    Arena *arena;
    GPtrArray *reported; /* of ReportedEvent */
    Budget *budget;
    size_t size;           /* reserved in that budget */
    PendingWrite *pending; /* while the writer has it */
} Window;

typedef struct {
    RpcExchange *exchange;
    EventReader reader;
    guint32 settled;
    bool ended;     /* no more requests will be read */
    GError *reason; /* why not, unless the client closed the stream */
} Stream;

static void reported_free(void *item)
{
    ReportedEvent *reported = item;
    g_clear_error(&reported->rejection);
    g_free(reported);
}

static Window *window_new(Budget *budget)
{
    Window *window = g_new0(Window, 1);
    window->budget = budget;
    window->arena = arena_new();
    window->reported = g_ptr_array_new_with_free_func(reported_free);
    return window;
}

static void window_free(Window *window)
{
    if (window->pending)
        ingest_end(window->pending, NULL);
    g_ptr_array_unref(window->reported);
    arena_free(window->arena);
    budget_release(window->budget, window->size);
    g_free(window);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Window, window_free)

/* A request that is malformed or breaks a rule joins the window with its rejection. */
static void read_request(Stream *stream, Window *window)
{
    g_autoptr(GError) problem = NULL;
    const Event *event = event_reader_take(&window->size, &stream->reader, window->arena, &problem);
    if (!event && !fault_is(problem, FAULT_INVALID_ARGUMENT)) {
        stream->ended = true;
        stream->reason = g_steal_pointer(&problem);
        return;
    }
    if (event)
        event_check(event, &problem);
    ReportedEvent *reported = g_new(ReportedEvent, 1);
    *reported = (ReportedEvent){.viewer = call_viewer(stream->exchange),
                                .event = event,
                                .rejection = g_steal_pointer(&problem)};
    g_ptr_array_add(window->reported, reported);
}

static bool has_room(const Stream *stream, const Window *window)
{
    return !stream->ended && window->reported->len < WINDOW_EVENTS && window->size < WINDOW_BYTES;
}

/* Flow control lets only 64 KiB of a backlog arrive at a time. So while `committing` is with the
 * writer, a window that has begun waits a moment for each further request. */
static gint64 patience_ms(const Window *window, const Window *committing)
{
    if (!committing || window->reported->len == 0 || ingest_has_ended(committing->pending))
        return 0;
    return BACKLOG_WAIT_MS;
}

/* Takes the requests that have arrived. It waits for a first one only if no acknowledgement is due,
 * which is when `committing` is NULL. */
static Window *read_window(Stream *stream, const Window *committing)
{
    Window *window = window_new(stream->reader.budget);
    if (!committing && event_reader_await(&stream->reader, &stream->reason))
        read_request(stream, window);
    else if (!committing)
        stream->ended = true;
    while (has_room(stream, window) &&
           event_reader_poll(&stream->reader, patience_ms(window, committing)))
        read_request(stream, window);
    return window;
}

static bool acknowledge(Stream *stream, Window *window, GError **error)
{
    GPtrArray *rejections = arena_list(window->arena);
    for (guint i = 0; i < window->reported->len; i++, stream->settled++) {
        const ReportedEvent *reported = window->reported->pdata[i];
        if (!reported->rejection)
            continue;
        Pb__Rejection *rejection = message_new(window->arena, &pb__rejection__descriptor);
        rejection->index = stream->settled;
        rejection->reason = reported->rejection->message;
        if (fault_reason(reported->rejection))
            rejection->reason_code = fault_reason(reported->rejection);
        g_ptr_array_add(rejections, rejection);
    }
    Metrics *metrics = call_api(stream->exchange)->config.metrics;
    metrics_record(metrics, METRIC_EVENTS, "outcome=\"stored\"",
                   window->reported->len - rejections->len);
    metrics_record(metrics, METRIC_EVENTS, "outcome=\"rejected\"", rejections->len);

    Pb__ReportResponse *response = message_new(window->arena, &pb__report_response__descriptor);
    response->settled = stream->settled;
    MESSAGE_SET_LIST(response, rejections, rejections);
    return rpc_send(stream->exchange, &response->base, error);
}

/* A window is begun only when the one before is committed, so that a fault leaves no gap in what a
 * stream has stored. */
static bool serve(Stream *stream, GError **error)
{
    g_autoptr(Window) committing = NULL;
    while (committing || !stream->ended) {
        g_autoptr(Window) next = read_window(stream, committing);
        g_autoptr(Window) committed = g_steal_pointer(&committing);
        if (committed && !ingest_end(g_steal_pointer(&committed->pending), error))
            return false;
        if (committed && !acknowledge(stream, committed, error))
            return false;
        if (next->reported->len == 0)
            continue;
        next->pending =
            ingest_begin(call_api(stream->exchange)->ingest, next->reported, next->size);
        committing = g_steal_pointer(&next);
    }
    if (stream->reason)
        return fault_pass(error, &stream->reason);
    return true;
}

bool api_report(RpcExchange *exchange, GError **error)
{
    const Caller *caller = exchange->caller;
    Stream stream = {
        .exchange = exchange,
        .reader = event_reader_new(exchange, caller->report_budget, call_api(exchange)->watchdog),
    };
    bool served = serve(&stream, error);
    event_reader_clear(&stream.reader);
    g_clear_error(&stream.reason);
    return served;
}
