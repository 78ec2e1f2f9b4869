#include "traces/walk.h"

#include "message/message.h"
#include "store/history.h"

typedef struct {
    Outbox *outbox;
    Store *store;
    Arena *arena;
    Trace *trace;
    GPtrArray *misses;
    guint next_miss;
} Walk;

static bool read_misses(Walk *walk, const char *task_id, GError **error)
{
    Pb__ListModelMissesRequest *request =
        message_new(walk->arena, &pb__list_model_misses_request__descriptor);
    request->task_id = task_id;
    do {
        const Pb__ListModelMissesResponse *page =
            store_list_model_misses(walk->store, walk->arena, request, error);
        if (!page)
            return false;
        for (size_t i = 0; i < page->n_misses; i++)
            g_ptr_array_add(walk->misses, page->misses[i]);
        request->page_token = page->next_page_token;
    } while (*request->page_token);
    return true;
}

static GPtrArray *take_misses(Walk *walk, Arena *arena, int last_step)
{
    GPtrArray *taken = arena_list(arena);
    for (; walk->next_miss < walk->misses->len; walk->next_miss++) {
        Pb__ModelMiss *miss = walk->misses->pdata[walk->next_miss];
        if (miss->step_index > last_step)
            break;
        g_ptr_array_add(taken, miss);
    }
    return taken;
}

/* A page's results and verdicts are those of its decisions, in the same order. */
static bool walk_page(Walk *walk, const Pb__ListDecisionsResponse *page, GError **error)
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
        if (!outbox_add(walk->outbox,
                        trace_step(walk->trace, arena, take_misses(walk, arena, index), step),
                        error))
            return false;
    }
    return true;
}

bool walk_task(Outbox *outbox, const Exporter *exporter, const Pb__Task *task, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    bool with_content = exporter->target.with_content;
    Walk walk = {outbox, exporter->store, arena, trace_new(arena, task, with_content),
                 .misses = arena_list(arena)};
    if (!read_misses(&walk, task->task_id, error))
        return false;

    Pb__ListDecisionsRequest *request = message_new(arena, &pb__list_decisions_request__descriptor);
    request->task_id = task->task_id;
    request->brief = !with_content;
    do {
        g_autoptr(Arena) page_arena = arena_new();
        const Pb__ListDecisionsResponse *page =
            store_list_decisions(walk.store, page_arena, request, error);
        if (!page || !walk_page(&walk, page, error))
            return false;
        request->page_token = arena_strdup(arena, page->next_page_token);
    } while (*request->page_token);
    return outbox_add(outbox, trace_end(walk.trace, arena, take_misses(&walk, arena, G_MAXINT)),
                      error);
}
