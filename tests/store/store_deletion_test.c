#include "fixture.h"
#include "store/deletion.h"

enum { DAY_MS = 24 * 3600 * 1000 };

static void add_task(Store *store, Arena *arena, const char *task_id, const char *shared)
{
    Pb__PlannerDecisionRecord *decision = fixture_decision(arena, task_id, 1);
    decision->system_prompt = decision->rationale = shared;
    Pb__StepScreenshot *screenshot = message_new(arena, &pb__step_screenshot__descriptor);
    screenshot->task_id = task_id;
    screenshot->step_index = 1;
    screenshot->image = message_new(arena, &pb__image__descriptor);
    screenshot->image->media_type = "image/png";
    screenshot->image->data = (ProtobufCBinaryData){strlen(shared), (uint8_t *)shared};
    Pb__TaskStarted *start = message_new(arena, &pb__task_started__descriptor);
    start->task_id = task_id;
    start->goal = "a private goal";
    Pb__Tool *tool = message_new(arena, &pb__tool__descriptor);
    tool->name = shared;
    Pb__StepTools *tools = message_new(arena, &pb__step_tools__descriptor);
    tools->task_id = task_id;
    tools->step_index = 1;
    tools->n_tools = 1;
    tools->tools = &tool;
    REPORT(store, "h", start, decision, screenshot, tools);
}

static gint64 count(Store *store, const char *rows)
{
    g_autofree char *query = g_strconcat("SELECT count(*) FROM ", rows, NULL);
    return fixture_number(store, query);
}

TEST(deleting_frees_prompts_and_pictures_that_no_other_task_has)
{
    Store *store = fixture_store(arena);
    add_task(store, arena, "a", "common");
    add_task(store, arena, "b", "common");
    fixture_index(store);
    add_task(store, arena, "c", "its own");

    assert_ok(store_delete_task(store, VIEWER_SERVICE, "a", error) &&
              store_delete_task(store, VIEWER_SERVICE, "c", error));
    assert_true(count(store, "system_prompt") == 1 && count(store, "image") == 1);
    assert_int_equal(count(store, "toolset"), 1);
    assert_text(fixture_decisions(store, arena, "b")->decisions[0]->system_prompt, "common");

    assert_ok(store_delete_task(store, VIEWER_SERVICE, "b", error));
    const char *emptied[] = {
        "system_prompt", "image",          "planner_decision_log",     "step_screenshot",
        "task_start",    "search_backlog", "decision_search",          "task WHERE goal <> ''",
        "toolset",       "step_tools",     "task WHERE step_count > 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(emptied); i++)
        assert_int_equal(count(store, emptied[i]), 0);
}

TEST(deleting_a_task_leaves_the_replays_of_another_project)
{
    Store *store = fixture_store(arena);
    add_task(store, arena, "t", "prompt");
    fixture_query(store, arena,
                  "INSERT INTO skill (skill_id, number, project)"
                  " VALUES ('pay', 1, 'default'), ('shop/pay', 2, 'shop')");
    fixture_query(store, arena,
                  "INSERT INTO skill_replay (task_id, skill_id) SELECT 't', skill_id FROM skill");

    assert_ok(store_delete_task(store, VIEWER_PROJECT(DEFAULT_PROJECT), "t", error));
    const SqlRows *left = fixture_query(store, arena, "SELECT skill_id FROM skill_replay");
    assert_int_equal(left->count, 1);
    assert_text(left->cells[0].bytes, "shop/pay");
}

TEST(a_deleted_task_stays_deleted)
{
    Store *store = fixture_store(arena);
    add_task(store, arena, "t", "prompt");
    assert_ok(store_delete_task(store, VIEWER_SERVICE, "t", error));
    assert_contains(REPORT(store, "h", fixture_decision(arena, "t", 2))[0], "was deleted");
    assert_fault(store_get_task(store, VIEWER_SERVICE, arena, "t", error), FAULT_NOT_FOUND,
                 "was deleted");
    assert_fault(store_delete_task(store, VIEWER_SERVICE, "t", error), FAULT_NOT_FOUND,
                 "no task t");
}

TEST(retention_deletes_only_tasks_that_are_over_and_old)
{
    Store *store = fixture_store(arena);
    const char *ids[] = {"old", "late", "running"};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        add_task(store, arena, ids[i], ids[i]);
    fixture_query(store, arena, "UPDATE task SET created_at = 1");
    fixture_query(store, arena, "UPDATE task SET heard_at = 1 WHERE task_id <> 'late'");
    fixture_query(store, arena, "UPDATE task SET status = 'failed' WHERE task_id <> 'running'");

    assert_int_equal(store_delete_old_tasks(store, DAY_MS, 10, error), 1);
    assert_fault(store_get_task(store, VIEWER_SERVICE, arena, "old", error), FAULT_NOT_FOUND, "");
    assert_int_equal(count(store, "image"), 2);
}

static void *delete_first(void *store)
{
    return GINT_TO_POINTER(store_delete_task(store, VIEWER_SERVICE, "first", NULL));
}

static void *report_second(void *store)
{
    g_autoptr(Arena) arena = arena_new();
    add_task(store, arena, "second", "common");
    return NULL;
}

static void await_waiters(Store *store, int wanted)
{
    while (count(store, "pg_locks WHERE NOT granted") < wanted &&
           count(store, "task WHERE status = 'deleted'") == 0)
        g_usleep(1000);
}

/* The lock stops the ingest after it has found the prompt present. */
TEST(a_prompt_is_not_freed_under_a_row_that_is_being_stored)
{
    fixture_need_postgresql("SQLite has one writer at a time");
    Store *store = fixture_store(arena);
    add_task(store, arena, "first", "common");
    g_auto(SqlLease) brake = sql_pool_lease(store->pool, error);
    assert_ok(
        sql_script(brake.sql, "BEGIN; INSERT INTO search_backlog VALUES ('second', 1, 0)", error));
    GThread *reporter = g_thread_new("reporter", report_second, store);
    await_waiters(store, 1);
    GThread *deleter = g_thread_new("deleter", delete_first, store);
    await_waiters(store, 2);
    assert_ok(sql_script(brake.sql, "ROLLBACK", error));
    g_thread_join(reporter);
    assert_non_null(g_thread_join(deleter));
    assert_text(fixture_decisions(store, arena, "second")->decisions[0]->system_prompt, "common");
}

/* The lock stops the deletion at its last table, with all its other locks held. */
TEST(a_deletion_in_progress_holds_up_no_other_task)
{
    fixture_need_postgresql("SQLite has one writer at a time");
    Store *store = fixture_store(arena);
    add_task(store, arena, "first", "common");
    add_task(store, arena, "second", "common");
    g_auto(SqlLease) brake = sql_pool_lease(store->pool, error);
    assert_ok(sql_script(brake.sql, "BEGIN; LOCK task_finish", error));
    GThread *deleter = g_thread_new("deleter", delete_first, store);
    await_waiters(store, 1);
    add_task(store, arena, "third", "common");
    add_task(store, arena, "fourth", "its own");
    assert_int_equal(count(store, "task WHERE status = 'deleted'"), 0);
    assert_ok(sql_script(brake.sql, "ROLLBACK", error));
    assert_non_null(g_thread_join(deleter));
}

TEST(screenshots_can_be_deleted_before_the_rest_of_an_old_task)
{
    Store *store = fixture_store(arena);
    add_task(store, arena, "old", "its own");
    add_task(store, arena, "shares", "common");
    add_task(store, arena, "new", "common");
    fixture_query(store, arena, "UPDATE task SET status = 'failed'");
    fixture_query(store, arena,
                  "UPDATE task SET created_at = 1, heard_at = 1 WHERE task_id <> 'new'");

    assert_int_equal(store_delete_old_screenshots(store, DAY_MS, 10, error), 2);
    assert_int_equal(store_delete_old_screenshots(store, DAY_MS, 10, error), 0);
    assert_true(count(store, "step_screenshot") == 1 && count(store, "image") == 1);
    assert_ok(store_get_screenshot(store, VIEWER_SERVICE, arena, "new", 1, error));
    assert_text(fixture_decisions(store, arena, "old")->decisions[0]->system_prompt, "its own");

    add_task(store, arena, "old", "its own"); /* its host sends it again */
    fixture_query(store, arena, "UPDATE task SET heard_at = 1 WHERE task_id = 'old'");
    assert_int_equal(store_delete_old_screenshots(store, DAY_MS, 10, error), 1);
    assert_int_equal(count(store, "image"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deleting_frees_prompts_and_pictures_that_no_other_task_has),
        cmocka_unit_test(deleting_a_task_leaves_the_replays_of_another_project),
        cmocka_unit_test(a_deleted_task_stays_deleted),
        cmocka_unit_test(retention_deletes_only_tasks_that_are_over_and_old),
        cmocka_unit_test(a_prompt_is_not_freed_under_a_row_that_is_being_stored),
        cmocka_unit_test(a_deletion_in_progress_holds_up_no_other_task),
        cmocka_unit_test(screenshots_can_be_deleted_before_the_rest_of_an_old_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
