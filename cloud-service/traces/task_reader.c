#include "traces/task_reader.h"

#include "message/message.h"
#include "store/history.h"

typedef struct {
    Outbox *outbox;
    Store *store;
    Arena *arena;
    Trace *trace;
    GPtrArray *misses;
    guint next_miss;
} TaskReader;

static bool read_misses(TaskReader *reader, const char *task_id, GError **error)
{
    Pb__ListModelMissesRequest *request =
        message_new(reader->arena, &pb__list_model_misses_request__descriptor);
    request->task_id = task_id;
    do {
        const Pb__ListModelMissesResponse *page =
            store_list_model_misses(reader->store, VIEWER_SERVICE, reader->arena, request, error);
        if (!page)
            return false;
        for (size_t i = 0; i < page->n_misses; i++)
            g_ptr_array_add(reader->misses, page->misses[i]);
        request->page_token = page->next_page_token;
    } while (*request->page_token);
    return true;
}

static GPtrArray *take_misses(TaskReader *reader, Arena *arena, int last_step)
{
    GPtrArray *taken = arena_list(arena);
    for (; reader->next_miss < reader->misses->len; reader->next_miss++) {
        Pb__ModelMiss *miss = reader->misses->pdata[reader->next_miss];
        if (miss->step_index > last_step)
            break;
        g_ptr_array_add(taken, miss);
    }
    return taken;
}

/* A page's results and verdicts are those of its decisions, in the same order. */
static bool send_page(TaskReader *reader, const Pb__ListDecisionsResponse *page, GError **error)
{
    size_t result = 0, verdict = 0;
    for (size_t i = 0; i < page->n_decisions; i++) {
        g_autoptr(Arena) arena = arena_new();
        TraceStep step = {.decision = page->decisions[i]};
        int index = step.decision->step_index;
        if (result < page->n_results && page->results[result]->step_index == index)
            step.result = page->results[result++];
        if (verdict < page->n_verdicts && page->verdicts[verdict]->step_index == index)
            step.verdict = page->verdicts[verdict++];
        if (!outbox_add(reader->outbox,
                        trace_step(reader->trace, arena, take_misses(reader, arena, index), step),
                        error))
            return false;
    }
    return true;
}

bool task_reader_send_spans(Outbox *outbox, const Exporter *exporter, const Pb__Task *task,
                            GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    bool with_content = exporter->target.with_content;
    TaskReader reader = {outbox, exporter->store, arena, trace_new(arena, task, with_content),
                         .misses = arena_list(arena)};
    if (!read_misses(&reader, task->task_id, error))
        return false;

    Pb__ListDecisionsRequest *request = message_new(arena, &pb__list_decisions_request__descriptor);
    request->task_id = task->task_id;
    request->brief = !with_content;
    do {
        g_autoptr(Arena) page_arena = arena_new();
        const Pb__ListDecisionsResponse *page =
            store_list_decisions(reader.store, VIEWER_SERVICE, page_arena, request, error);
        if (!page || !send_page(&reader, page, error))
            return false;
        request->page_token = arena_strdup(arena, page->next_page_token);
    } while (*request->page_token);
    return outbox_add(outbox, trace_end(reader.trace, arena, take_misses(&reader, arena, G_MAXINT)),
                      error);
}
