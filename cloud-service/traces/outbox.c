#include "traces/outbox.h"

#include "message/message.h"

enum {
    BATCH_SPANS = 512,
    BATCH_BYTES = 1 << 20,
    REFUSAL_PAUSE_MS = 100, /* spares a sick collector that refuses everything */
};

typedef struct {
    Draft draft;
    TraceMark *mark;
} Parcel;

struct Outbox {
    Exporter *exporter;
    GPtrArray *marks; /* that are yet to be stored; the last is the open one */
    GHashTable *sent; /* the open mark's ids */

    Arena *batch_arena;
    GPtrArray *batch; /* of Parcel */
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

static void note_taken(const Exporter *exporter, Parcel *const *parcels, guint count,
                       gint64 dropped)
{
    for (guint i = 0; i < count; i++) {
        const Draft *draft = &parcels[i]->draft;
        g_array_append_val(parcels[i]->mark->sent, draft->id);
        if (draft->outcome_id != draft->id)
            g_array_append_val(parcels[i]->mark->sent, draft->outcome_id);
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

/* Halves what is refused until the culprits stand alone. */
static bool send(Exporter *exporter, Parcel *const *parcels, guint count, GError **error)
{
    g_autoptr(GPtrArray) spans = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(spans, parcels[i]->draft.span);
    Receipt receipt;
    if (!store_keep_trace_turn(exporter->store, exporter->holder, exporter->lease_ms, error))
        return false;
    if (!collector_send(&receipt, exporter->client, &exporter->target, spans, exporter->stop,
                        error)) {
        exporter->wait_ms = receipt.wait_ms;
        return false;
    }
    if (receipt.refusal && !deadline_sleep(exporter->stop, REFUSAL_PAUSE_MS, error))
        return false;
    if (receipt.refusal && count > 1)
        return send(exporter, parcels, count / 2, error) &&
               send(exporter, parcels + count / 2, count - count / 2, error);
    if (receipt.refusal)
        note_refused(exporter, parcels[0]->mark, receipt.refusal);
    else
        note_taken(exporter, parcels, count, receipt.dropped);
    return true;
}

bool outbox_flush(Outbox *outbox, GError **error)
{
    Exporter *exporter = outbox->exporter;
    GPtrArray *marks = outbox->marks;
    gint64 rest_ms = exporter->target.delay_ms;
    if (outbox->batch->len > 0 &&
        !send(exporter, (Parcel **)outbox->batch->pdata, outbox->batch->len, error))
        return false;
    if (!store_put_trace_marks(exporter->store, marks, rest_ms, error))
        return false;
    if (marks->len > 1)
        g_ptr_array_remove_range(marks, 0, marks->len - 1);
    begin_batch(outbox);
    return true;
}

bool outbox_add(Outbox *outbox, const GPtrArray *drafts, GError **error)
{
    for (guint i = 0; i < drafts->len; i++) {
        const Draft *draft = drafts->pdata[i];
        if (g_hash_table_contains(outbox->sent, &draft->outcome_id))
            continue;
        if ((outbox->batch->len >= BATCH_SPANS || outbox->batch_bytes >= BATCH_BYTES) &&
            !outbox_flush(outbox, error))
            return false;

        Arena *arena = outbox->batch_arena;
        Parcel *parcel = ARENA_NEW(arena, Parcel, 1);
        parcel->mark = outbox->marks->pdata[outbox->marks->len - 1];
        parcel->draft =
            g_hash_table_contains(outbox->sent, &draft->id)
                ? draft_amend(arena, draft)
                : (Draft){message_copy(arena, &draft->span->base), draft->id, draft->outcome_id};
        g_ptr_array_add(outbox->batch, parcel);
        outbox->batch_bytes += protobuf_c_message_get_packed_size(&parcel->draft.span->base);
    }
    return true;
}
