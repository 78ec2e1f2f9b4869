/* A page token: as it is, in base64, and in base64 behind the fingerprint of a real one. */
#include "base/fault.h"
#include "base/text.h"
#include "fuzz.h"
#include "message/message.h"
#include "store/events.h"
#include "store/history.h"

#include <glib/gstdio.h>
#include <string.h>

enum { TASKS = 3 };

static Store *store;
static char *folder;

static void remove_store(void)
{
    g_autofree char *path = g_strdup(store->url);
    store_free(store);
    g_remove(path);
    g_rmdir(folder);
}

static void fill_store(Arena *arena)
{
    folder = g_dir_make_tmp("whytap-fuzz-XXXXXX", NULL);
    store = store_new(arena_printf(arena, "%s/cloud.db", folder));
    atexit(remove_store);
    GPtrArray *reported = arena_list(arena);
    for (int i = 0; i < TASKS * TASKS; i++) {
        Pb__PlannerDecisionRecord *record =
            message_new(arena, &pb__planner_decision_record__descriptor);
        record->task_id = arena_printf(arena, "task-%d", i / TASKS);
        record->step_index = 1 + i % TASKS;
        record->tool_name = "tap";
        ReportedEvent *one = ARENA_NEW(arena, ReportedEvent, 1);
        *one = (ReportedEvent){.viewer = VIEWER_HOST("host"),
                               .event = event_new(arena, &record->base)};
        g_ptr_array_add(reported, one);
    }
    g_assert(store_migrate(store, store_latest_migration(), NULL) &&
             store_events(store, reported, NULL));
}

/* These give the next page's token, or NULL. */
static const char *list_tasks(Arena *arena, const char *token, GError **error)
{
    Pb__ListTasksRequest *request = message_new(arena, &pb__list_tasks_request__descriptor);
    request->page_size = 1;
    request->page_token = token;
    const Pb__ListTasksResponse *page =
        store_list_tasks(store, VIEWER_SERVICE, arena, request, error);
    return page ? page->next_page_token : NULL;
}

static const char *list_decisions(Arena *arena, const char *token, GError **error)
{
    Pb__ListDecisionsRequest *request = message_new(arena, &pb__list_decisions_request__descriptor);
    request->task_id = "task-0";
    request->page_size = 1;
    request->page_token = token;
    const Pb__ListDecisionsResponse *page =
        store_list_decisions(store, VIEWER_SERVICE, arena, request, error);
    for (size_t i = 0; page && i < page->n_decisions; i++)
        g_assert(g_str_equal(page->decisions[i]->task_id, request->task_id));
    return page ? page->next_page_token : NULL;
}

static const char *encode(Arena *arena, const char *start, const char *bytes, size_t size)
{
    GString *whole = g_string_append(arena_string(arena), start);
    g_string_append_len(whole, bytes, (gssize)size);
    return arena_adopt(arena, g_base64_encode((guchar *)whole->str, whole->len), g_free);
}

static const char *fingerprint_of(Arena *arena, const char *token)
{
    gsize size = 0;
    g_autofree char *json = (char *)g_base64_decode(token, &size);
    return arena_copy(arena, json, (size_t)((char *)memchr(json, ',', size) + 1 - json));
}

FUZZ()
{
    const char *(*lists[])(Arena *, const char *, GError **) = {list_tasks, list_decisions};
    if (!store)
        fill_store(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const char *tokens[] = {
            text_mend(arena, bytes, size),
            encode(arena, "", bytes, size),
            encode(arena, fingerprint_of(arena, lists[i](arena, "", NULL)), bytes, size),
        };
        for (size_t k = 0; k < G_N_ELEMENTS(tokens); k++) {
            g_autoptr(GError) error = NULL;
            g_assert(lists[i](arena, tokens[k], &error) || fault_is(error, FAULT_INVALID_ARGUMENT));
        }
    }
}
