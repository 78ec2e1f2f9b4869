#include "fixture.h"

#include "store/indexer.h"

void fixture_need_postgresql(const char *reason)
{
    if (!g_getenv("WHYTAP_TEST_POSTGRES")) {
        print_message("skipped: %s\n", reason);
        skip();
    }
}

const char *fixture_new_url(Arena *arena)
{
    const char *server = g_getenv("WHYTAP_TEST_POSTGRES");
    if (!server)
        return arena_printf(arena, "%s/new/cloud.db", check_folder(arena));
    const char *name = arena_printf(arena, "test_%08x", g_random_int());
    g_autoptr(Sql) sql = sql_connect(server, NULL);
    assert_true(sql && sql_script(sql, arena_printf(arena, "CREATE DATABASE %s", name), NULL));
    return arena_printf(arena, "%.*s/%s", (int)(strrchr(server, '/') - server), server, name);
}

Store *fixture_open(Arena *arena, const char *url)
{
    return arena_adopt(arena, store_new(url), (GDestroyNotify)store_free);
}

Store *fixture_store(Arena *arena)
{
    GError *fault = NULL, **error = &fault;
    Store *store = fixture_open(arena, fixture_new_url(arena));
    assert_ok(store_migrate(store, store_latest_migration(), error));
    return store;
}

const SqlRows *fixture_query(Store *store, Arena *arena, const char *query)
{
    GError *fault = NULL, **error = &fault;
    const SqlRows *rows = sql_pool_query(store->pool, arena, query, SQL_NO_PARAMS, error);
    assert_ok(rows);
    return rows;
}

gint64 fixture_number(Store *store, const char *query)
{
    g_autoptr(Arena) arena = arena_new();
    return fixture_query(store, arena, query)->cells[0].integer;
}

Pb__PlannerDecisionRecord *fixture_decision(Arena *arena, const char *task_id, int step_index)
{
    Pb__PlannerDecisionRecord *record =
        message_new(arena, &pb__planner_decision_record__descriptor);
    record->task_id = task_id;
    record->step_index = step_index;
    record->tool_name = "tap";
    return record;
}

const char **fixture_report(Store *store, Arena *arena, const char *host, void *const *records)
{
    GError *fault = NULL, **error = &fault;
    GPtrArray *batch = arena_list(arena);
    for (; *records; records++) {
        ReportedEvent *reported = ARENA_NEW(arena, ReportedEvent, 1);
        *reported =
            (ReportedEvent){.viewer = VIEWER_HOST(host), .event = event_new(arena, *records)};
        assert_ok(event_check(reported->event, error));
        g_ptr_array_add(batch, reported);
    }
    assert_ok(store_events(store, batch, error));

    const char **rejections = ARENA_NEW(arena, const char *, batch->len);
    for (guint i = 0; i < batch->len; i++) {
        GError *rejection = ((ReportedEvent *)batch->pdata[i])->rejection;
        arena_adopt(arena, rejection, (GDestroyNotify)g_error_free);
        rejections[i] = rejection ? rejection->message : NULL;
    }
    return rejections;
}

const Pb__ListDecisionsResponse *fixture_decisions(Store *store, Arena *arena, const char *task_id)
{
    GError *fault = NULL, **error = &fault;
    Pb__ListDecisionsRequest *request = message_new(arena, &pb__list_decisions_request__descriptor);
    request->task_id = task_id;
    const Pb__ListDecisionsResponse *page =
        store_list_decisions(store, VIEWER_SERVICE, arena, request, error);
    assert_ok(page);
    return page;
}

void fixture_index(Store *store)
{
    GError *fault = NULL, **error = &fault;
    for (int count = 1; count > 0;)
        assert_ok((count = store_index_decisions(store, error)) >= 0);
}
