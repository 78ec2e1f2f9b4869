#include "fixture.h"
#include "sql/migrate.h"

static bool has_column(Store *store, Arena *arena, const char *name)
{
    const char *query = arena_printf(arena, "SELECT %s FROM planner_decision_log", name);
    return sql_pool_query(store->pool, arena, query, SQL_NO_PARAMS, NULL) != NULL;
}

TEST(reflection_arrives_first_and_action_metadata_second)
{
    Store *store = fixture_open(arena, fixture_new_url(arena));
    for (int number = 1; number <= 3; number++) {
        assert_ok(store_migrate(store, number, error));
        assert_true(has_column(store, arena, "tool_name"));
        assert_int_equal(has_column(store, arena, "rationale"), number >= 2);
        assert_int_equal(has_column(store, arena, "thinking"), number >= 2);
        assert_int_equal(has_column(store, arena, "purpose"), number >= 3);
        assert_int_equal(has_column(store, arena, "expected_outcome"), number >= 3);
    }
}

TEST(rows_from_migration_1_read_back_with_nulls_after_the_upgrade)
{
    Store *store = fixture_open(arena, fixture_new_url(arena));
    assert_ok(store_migrate(store, 1, error));
    fixture_query(
        store, arena,
        "INSERT INTO planner_decision_log (task_id, step_index, user_prompt, tool_name,"
        " arguments_json) VALUES ('old', 1, 'p', 'tap', '{}'), ('old', 2, NULL, 'finish', NULL)");
    assert_ok(store_migrate(store, store_latest_migration(), error));

    const Pb__ListDecisionsResponse *page = fixture_decisions(store, arena, "old");
    assert_int_equal(page->n_decisions, 2);
    assert_text(page->decisions[0]->user_prompt, "p");
    assert_text(page->decisions[1]->tool_name, "finish");
    for (size_t i = 0; i < page->n_decisions; i++) {
        const Pb__PlannerDecisionRecord *old = page->decisions[i];
        assert_true(!old->rationale && !old->thinking && !old->purpose && !old->expected_outcome);
    }
    assert_int_equal(store_get_task(store, VIEWER_SERVICE, arena, "old", error)->status,
                     PB__TASK_STATUS__TASK_STATUS_LOST);
}

TEST(a_database_that_is_newer_than_the_program_is_refused)
{
    Store *store = fixture_store(arena);
    fixture_query(store, arena, "INSERT INTO whytap_migration VALUES (999, '0999_future.sql', 0)");
    assert_fault(store_migrate(store, store_latest_migration(), error), FAULT_FAILED_PRECONDITION,
                 "at migration 999, newer than this program's");
}

TEST(migrations_go_neither_back_nor_past_the_last)
{
    Store *store = fixture_store(arena);
    assert_fault(store_migrate(store, 1, error), FAULT_INVALID_ARGUMENT, "not undone");
    assert_fault(store_migrate(store, 999, error), FAULT_INVALID_ARGUMENT, "no migration 999");
}

TEST(a_migration_that_fails_halfway_leaves_no_trace)
{
    const EmbeddedFile files[] = {
        {"0001_good.sql", "CREATE TABLE planner_decision_log (a INTEGER)", 0},
        {"0002_bad.sql", "ALTER TABLE planner_decision_log ADD COLUMN b INTEGER; NONSENSE", 0},
        {0},
    };
    const char *url = fixture_new_url(arena);
    g_autoptr(Sql) sql = sql_connect(url, error);
    assert_fault(sql_migrate(sql, files, 2, error), FAULT_INTERNAL, "migration 0002_bad.sql");

    Store *store = fixture_open(arena, url);
    assert_true(has_column(store, arena, "a") && !has_column(store, arena, "b"));
    assert_int_equal(fixture_number(store, "SELECT max(number) FROM whytap_migration"), 1);
    assert_fault(store_migrate(store, 2, error), FAULT_FAILED_PRECONDITION, "another program");
}

static void *migrate(void *url)
{
    g_autoptr(Store) store = store_new(url);
    GError *error = NULL;
    store_migrate(store, store_latest_migration(), &error);
    return error;
}

TEST(many_may_migrate_one_new_database_at_once)
{
    const char *url = fixture_new_url(arena);
    GThread *threads[6];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("migrate", migrate, (void *)url);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        assert_ok(!(*error = g_thread_join(threads[i])));
    }
    assert_int_equal(
        fixture_number(fixture_open(arena, url), "SELECT count(*) FROM whytap_migration"),
        store_latest_migration());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reflection_arrives_first_and_action_metadata_second),
        cmocka_unit_test(rows_from_migration_1_read_back_with_nulls_after_the_upgrade),
        cmocka_unit_test(a_database_that_is_newer_than_the_program_is_refused),
        cmocka_unit_test(migrations_go_neither_back_nor_past_the_last),
        cmocka_unit_test(a_migration_that_fails_halfway_leaves_no_trace),
        cmocka_unit_test(many_may_migrate_one_new_database_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
