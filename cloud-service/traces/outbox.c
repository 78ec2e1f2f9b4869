#include "traces/outbox.h"

#include "message/message.h"

enum {
    BATCH_SPANS = 512,
    BATCH_BYTES = 1 << 20,
    REFUSAL_PAUSE_MS = 100, /* avoids flooding a collector that refuses everything */
};

typedef struct {
    PendingSpan pending;
    TraceMark *mark;
} QueuedSpan;

struct Outbox {
    Exporter *exporter;
    GPtrArray *marks; /* that are yet to be stored; the last is the open one */
    GHashTable *sent; /* the open mark's ids */

    Arena *batch_arena;
    GPtrArray *batch; /* of QueuedSpan */
    size_t batch_bytes;
};

static void begin_batch(Outbox *outbox)
{
    g_clear_pointer(&outbox->batch_arena, arena_free);
    outbox->batch_arena = arena_new();
    outbox->batch = arena_list(outbox->batch_arena);
    outbox->batch_bytes = 0;
}

static void clear(void *context)
{
    Outbox *outbox = context;
    arena_free(outbox->batch_arena);
    g_hash_table_unref(outbox->sent);
}

Outbox *outbox_new(Arena *arena, Exporter *exporter)
{
    Outbox *outbox = arena_adopt(arena, ARENA_NEW(arena, Outbox, 1), clear);
    outbox->exporter = exporter;
    outbox->marks = arena_list(arena);
    outbox->sent = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    begin_batch(outbox);
    return outbox;
}

void outbox_open(Outbox *outbox, TraceMark *mark)
{
    g_ptr_array_add(outbox->marks, mark);
    g_hash_table_remove_all(outbox->sent);
    for (guint i = 0; i < mark->sent->len; i++)
        g_hash_table_add(outbox->sent,
                         g_memdup2(&g_array_index(mark->sent, guint64, i), sizeof(guint64)));
}

static void note_taken(const Exporter *exporter, QueuedSpan *const *queued_spans, guint count,
                       gint64 dropped)
{
    for (guint i = 0; i < count; i++) {
        const PendingSpan *pending = &queued_spans[i]->pending;
        g_array_append_val(queued_spans[i]->mark->sent, pending->id);
        if (pending->outcome_id != pending->id)
            g_array_append_val(queued_spans[i]->mark->sent, pending->outcome_id);
    }
    dropped = CLAMP(dropped, 0, (gint64)count);
    metrics_record(exporter->metrics, METRIC_SPANS, "outcome=\"sent\"", (double)(count - dropped));
    metrics_record(exporter->metrics, METRIC_SPANS, "outcome=\"dropped\"", (double)dropped);
    if (dropped > 0)
        g_warning("the collector of traces dropped %d of %u spans; its own log may say why",
                  (int)dropped, count);
}

static void note_refused(const Exporter *exporter, TraceMark *mark, long status)
{
    metrics_record(exporter->metrics, METRIC_SPANS, "outcome=\"refused\"", 1);
    if (!mark->is_refused)
        g_warning("the collector of traces refused a span of task %s with HTTP %ld; it will be "
                  "offered again later",
                  mark->task_id, status);
    mark->is_refused = true;
}

/* Bisects a refused batch to find the spans that the collector will not take. */
static bool send(Exporter *exporter, QueuedSpan *const *queued_spans, guint count, GError **error)
{
    g_autoptr(GPtrArray) spans = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(spans, queued_spans[i]->pending.span);
    CollectorReply answer;
    if (!store_renew_trace_lease(exporter->store, exporter->holder, exporter->lease_ms, error))
        return false;
    if (!collector_send(&answer, exporter->client, &exporter->target, spans, exporter->stop,
                        error)) {
        exporter->wait_ms = answer.wait_ms;
        return false;
    }
    if (answer.refusal && !deadline_sleep(exporter->stop, REFUSAL_PAUSE_MS, error))
        return false;
    if (answer.refusal && count > 1) {
        if (!send(exporter, queued_spans, count / 2, error))
            return false;
        return send(exporter, queued_spans + count / 2, count - count / 2, error);
    }
    if (answer.refusal)
        note_refused(exporter, queued_spans[0]->mark, answer.refusal);
    else
        note_taken(exporter, queued_spans, count, answer.dropped);
    return true;
}

bool outbox_flush(Outbox *outbox, GError **error)
{
    Exporter *exporter = outbox->exporter;
    GPtrArray *marks = outbox->marks;
    gint64 backoff_ms = exporter->target.delay_ms;
    if (outbox->batch->len > 0 &&
        !send(exporter, (QueuedSpan **)outbox->batch->pdata, outbox->batch->len, error))
        return false;
    if (!store_put_trace_marks(exporter->store, marks, backoff_ms, error))
        return false;
    if (marks->len > 1)
        g_ptr_array_remove_range(marks, 0, marks->len - 1);
    begin_batch(outbox);
    return true;
}

bool outbox_add(Outbox *outbox, const GPtrArray *spans, GError **error)
{
    for (guint i = 0; i < spans->len; i++) {
        const PendingSpan *pending = spans->pdata[i];
        if (g_hash_table_contains(outbox->sent, &pending->outcome_id))
            continue;
        if ((outbox->batch->len >= BATCH_SPANS || outbox->batch_bytes >= BATCH_BYTES) &&
            !outbox_flush(outbox, error))
            return false;

        Arena *arena = outbox->batch_arena;
        QueuedSpan *queued = ARENA_NEW(arena, QueuedSpan, 1);
        queued->mark = outbox->marks->pdata[outbox->marks->len - 1];
        queued->pending = g_hash_table_contains(outbox->sent, &pending->id)
                              ? span_amendment(arena, pending)
                              : (PendingSpan){message_copy(arena, &pending->span->base),
                                              pending->id, pending->outcome_id};
        g_ptr_array_add(outbox->batch, queued);
        outbox->batch_bytes += protobuf_c_message_get_packed_size(&queued->pending.span->base);
    }
    return true;
}
