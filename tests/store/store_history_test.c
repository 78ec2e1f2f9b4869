#include "event/reason.h"
#include "fixture.h"
#include "message/timestamp.h"
#include "store/deletion.h"
#include "store/hosts.h"
#include "store/queue.h"
#include "store/schema.h"
#include "store/step_tools.h"

static Pb__ListDecisionsRequest *request_for(Arena *arena, const char *task_id, int page_size)
{
    Pb__ListDecisionsRequest *request = message_new(arena, &pb__list_decisions_request__descriptor);
    request->task_id = task_id;
    request->page_size = page_size;
    return request;
}

TEST(pages_of_any_size_give_every_decision_once_in_step_order)
{
    enum { COUNT = 130 };
    Store *store = fixture_store(arena);
    void *records[COUNT + 2] = {[COUNT] = fixture_decision(arena, "other", 1)};
    for (int i = 0; i < COUNT; i++)
        records[i] = fixture_decision(arena, "t", i * 37 % COUNT + 1);
    fixture_report(store, arena, "h", records);

    const int sizes[] = {0, 1, 31, 32, 33, 64, 65, 129, 130, 5000};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        Pb__ListDecisionsRequest *request = request_for(arena, "t", sizes[i]);
        int seen = 0;
        do {
            const Pb__ListDecisionsResponse *page =
                store_list_decisions(store, VIEWER_SERVICE, arena, request, error);
            assert_ok(page);
            assert_int_equal(page->n_decisions, MIN(sizes[i] ? sizes[i] : 100, COUNT - seen));
            for (size_t j = 0; j < page->n_decisions; j++)
                assert_int_equal(page->decisions[j]->step_index, ++seen);
            request->page_token = page->next_page_token;
            assert_int_equal(*request->page_token != '\0', seen < COUNT);
        } while (*request->page_token);
    }
}

TEST(a_page_stays_under_what_a_default_client_accepts)
{
    Store *store = fixture_store(arena);
    const size_t sizes[] = {1 << 20, 1 << 20, (3 << 20) - 100, 10, 2 << 20, 2 << 20};
    for (int i = 0; i < (int)G_N_ELEMENTS(sizes); i++) {
        Pb__PlannerDecisionRecord *record = fixture_decision(arena, "t", i + 1);
        record->system_prompt = arena_adopt(arena, g_strnfill(sizes[i], 'x'), g_free);
        REPORT(store, "h", record);
    }
    Pb__ListDecisionsRequest *request = request_for(arena, "t", 0);
    size_t seen = 0;
    do {
        const Pb__ListDecisionsResponse *page =
            store_list_decisions(store, VIEWER_SERVICE, arena, request, error);
        assert_ok(page);
        assert_in_range(protobuf_c_message_get_packed_size(&page->base), 1, (4 << 20) - 1);
        for (size_t i = 0; i < page->n_decisions; i++)
            assert_int_equal(strlen(page->decisions[i]->system_prompt), sizes[seen++]);
        request->page_token = page->next_page_token;
    } while (*request->page_token);
    assert_int_equal(seen, G_N_ELEMENTS(sizes));
}

TEST(a_page_token_serves_only_the_list_that_gave_it)
{
    Store *store = fixture_store(arena);
    REPORT(store, "h", fixture_decision(arena, "t", 1), fixture_decision(arena, "t", 2));
    const char *tokens[] = {
        store_list_decisions(store, VIEWER_SERVICE, arena, request_for(arena, "t", 1), error)
            ->next_page_token,
        "garbage",
        "W10=",
        "=",
        "' OR 1=1 --",
    };
    Pb__ListDecisionsRequest *request = request_for(arena, "other", 1);
    for (size_t i = 0; i < G_N_ELEMENTS(tokens); i++) {
        request->page_token = tokens[i];
        assert_fault(store_list_decisions(store, VIEWER_SERVICE, arena, request, error),
                     FAULT_INVALID_ARGUMENT, "page_token");
    }
    assert_fault(
        store_list_decisions(store, VIEWER_SERVICE, arena, request_for(arena, "t", -1), error),
        FAULT_INVALID_ARGUMENT, "page_size");
}

static const char *task_ids(Store *store, Arena *arena, const char *host, GError **error)
{
    Pb__ListTasksRequest *request = message_new(arena, &pb__list_tasks_request__descriptor);
    request->page_size = 2;
    GString *ids = arena_string(arena);
    do {
        const Pb__ListTasksResponse *page = store_list_tasks(
            store, host ? VIEWER_HOST(host) : VIEWER_SERVICE, arena, request, error);
        assert_ok(page);
        for (size_t i = 0; i < page->n_tasks; i++)
            g_string_append(ids, page->tasks[i]->task_id);
        request->page_token = page->next_page_token;
    } while (*request->page_token);
    return ids->str;
}

TEST(tasks_are_listed_newest_first_for_all_or_for_one_host)
{
    Store *store = fixture_store(arena);
    REPORT(store, "x", fixture_decision(arena, "b", 1), fixture_decision(arena, "a", 1));
    REPORT(store, "y", fixture_decision(arena, "Z", 1));
    REPORT(store, "x", fixture_decision(arena, "c", 1), fixture_decision(arena, "b", 2));
    assert_text(task_ids(store, arena, NULL, error), "cZab");
    assert_text(task_ids(store, arena, "x", error), "cab");

    fixture_query(store, arena, "UPDATE task SET created_at = 1");
    assert_text(task_ids(store, arena, NULL, error), "cbaZ");
}

static const char *filtered(Store *store, Arena *arena, const Pb__ListTasksRequest *request,
                            GError **error)
{
    const Pb__ListTasksResponse *page =
        store_list_tasks(store, VIEWER_SERVICE, arena, request, error);
    assert_ok(page);
    GString *ids = arena_string(arena);
    for (size_t i = 0; i < page->n_tasks; i++)
        g_string_append(ids, page->tasks[i]->task_id);
    return ids->str;
}

TEST(tasks_are_filtered_by_status_host_time_and_goal)
{
    Store *store = fixture_store(arena);
    fixture_query(store, arena,
                  "INSERT INTO task (task_id, host, status, goal, created_at) VALUES"
                  " ('a', 'x', 'failed', 'Turn on 100% of Wi-Fi', 1000), ('b', 'y', 'failed', "
                  "'turn off', 2000),"
                  " ('c', 'x', 'queued', '打开设置', 3000), ('d', '', 'deleted', '', 4000)");
    const Pb__ListTasksRequest all =
        *(Pb__ListTasksRequest *)message_new(arena, &pb__list_tasks_request__descriptor);
    Pb__ListTasksRequest request = all;
    assert_text(filtered(store, arena, &request, error), "cba");
    request.status = PB__TASK_STATUS__TASK_STATUS_FAILED;
    assert_text(filtered(store, arena, &request, error), "ba");
    request.host = "x";
    assert_text(filtered(store, arena, &request, error), "a");

    request = all;
    request.created_after = timestamp_new(arena, 2000);
    request.created_before = timestamp_new(arena, 3000);
    assert_text(filtered(store, arena, &request, error), "b");

    const char *goals[][2] = {{"TURN O", "ba"}, {"%", "a"}, {"_", ""}, {"设置", "c"}};
    for (size_t i = 0; i < G_N_ELEMENTS(goals); i++) {
        request = all;
        request.goal_contains = goals[i][0];
        assert_text(filtered(store, arena, &request, error), goals[i][1]);
    }
}

TEST(tasks_are_filtered_by_lists_ids_and_whole_goals_and_counted)
{
    Store *store = fixture_store(arena);
    fixture_query(store, arena,
                  "INSERT INTO task (task_id, status, goal, created_at, project) VALUES"
                  " ('a', 'failed', 'Pay', 1, 'default'), ('b', 'lost', 'Pay twice', 2, 'default'),"
                  " ('Q', 'queued', 'Wait', 3, 'default'), ('d', 'deleted', '', 4, 'default'),"
                  " ('e', 'failed', 'Pay', 0, 'other')");
    const Pb__ListTasksRequest all =
        *(Pb__ListTasksRequest *)message_new(arena, &pb__list_tasks_request__descriptor);
    Pb__ListTasksRequest request = all;
    request.goal = "Pay";
    assert_text(filtered(store, arena, &request, error), "ae");

    request = all;
    request.goal_or_id_contains = "q";
    assert_text(filtered(store, arena, &request, error), "Q");
    request.goal_or_id_contains = "TWICE";
    assert_text(filtered(store, arena, &request, error), "b");

    request = all;
    request.task_ids = (const char *[]){"Q", "d", "a", "absent"};
    request.n_task_ids = 4;
    assert_text(filtered(store, arena, &request, error), "Qa");

    request = all;
    request.statuses = (Pb__TaskStatus[]){PB__TASK_STATUS__TASK_STATUS_FAILED,
                                          PB__TASK_STATUS__TASK_STATUS_LOST, 99};
    request.n_statuses = 2;
    request.page_size = 1;
    request.with_total = true;
    const Viewer viewer = VIEWER_PROJECT(DEFAULT_PROJECT);
    const Pb__ListTasksResponse *page = store_list_tasks(store, viewer, arena, &request, error);
    assert_ok(page);
    assert_true(page->n_tasks == 1 && page->total == 2);
    request.n_statuses = 3;
    assert_fault(store_list_tasks(store, viewer, arena, &request, error), FAULT_INVALID_ARGUMENT,
                 "statuses");
}

TEST(a_task_has_its_steps_tokens_duration_and_first_unmet_expectation)
{
    Store *store = fixture_store(arena);
    const char *rows[] = {
        "task (task_id, created_at, started_at, finished_at) VALUES ('t', 1, 1000000, 3500000)",
        "planner_decision_log (task_id, step_index, tool_name, expected_outcome, input_tokens, "
        "output_tokens)"
        " VALUES ('t', 1, 'tap', 'one', 10, 1), ('t', 2, 'tap', 'two', 20, 2), ('t', 3, 'tap', "
        "'three', NULL, NULL),"
        " ('other', 1, 'tap', 'x', 99, 99)",
        "model_miss (task_id, step_index, attempt, reason, latency_ms, input_tokens) VALUES ('t', "
        "1, 1, '', 0, 5)",
        "step_verdict VALUES ('t', 1, 'met', 'model'), ('t', 3, 'not_met', 'host'), ('t', 2, "
        "'not_met', 'model')",
        "step_result (task_id, step_index, success, error, incident, duration_ms, screen_changed)"
        " VALUES ('t', 1, TRUE, NULL, NULL, 0, TRUE), ('t', 3, FALSE, 'refused', NULL, 0, TRUE),"
        " ('t', 2, TRUE, NULL, 'crashed', 0, TRUE)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        fixture_query(store, arena, arena_printf(arena, "INSERT INTO %s", rows[i]));

    const Pb__Task *task =
        store_list_tasks(store, VIEWER_SERVICE, arena,
                         message_new(arena, &pb__list_tasks_request__descriptor), error)
            ->tasks[0];
    assert_true(task->step_count == 3 && task->duration_ms == 2500 && task->first_unmet_step == 2);
    assert_true(task->usage->input_tokens == 35 && task->usage->output_tokens == 3);
    assert_text(task->first_unmet_expectation, "two");
    assert_int_equal(task->first_failed_step, 2);
    assert_text(task->first_failure, "crashed");
}

TEST(what_is_missing_is_not_found)
{
    Store *store = fixture_store(arena);
    assert_fault(store_get_task(store, VIEWER_SERVICE, arena, "t", error), FAULT_NOT_FOUND,
                 "there is no task t");
    assert_fault(store_get_screenshot(store, VIEWER_SERVICE, arena, "t", 3, error), FAULT_NOT_FOUND,
                 "step 3");
}

TEST(a_viewer_reaches_nothing_of_a_task_that_is_not_its_own)
{
    Store *store = fixture_store(arena);
    REPORT(store, "owner", fixture_decision(arena, "t", 1));
    Pb__ListModelMissesRequest *misses =
        message_new(arena, &pb__list_model_misses_request__descriptor);
    misses->task_id = "t";
    const Viewer strangers[] = {VIEWER_HOST("other"), {.project = DEFAULT_PROJECT}};
    for (const Viewer *viewer = strangers; viewer < strangers + G_N_ELEMENTS(strangers); viewer++) {
#define ASSERT_DENIED(call) assert_fault(call, FAULT_PERMISSION_DENIED, "")
        ASSERT_DENIED(store_get_task(store, *viewer, arena, "t", error));
        ASSERT_DENIED(store_get_decision(store, *viewer, arena, "t", 1, error));
        ASSERT_DENIED(store_get_screenshot(store, *viewer, arena, "t", 1, error));
        ASSERT_DENIED(store_get_step_tools(&(bool){false}, store, *viewer, arena, "t", 1, error));
        ASSERT_DENIED(
            store_list_decisions(store, *viewer, arena, request_for(arena, "t", 0), error));
        ASSERT_DENIED(store_list_model_misses(store, *viewer, arena, misses, error));
        ASSERT_DENIED(store_list_step_keys(store, *viewer, arena, "t", 1, error));
        ASSERT_DENIED(store_list_hosts(
            store, *viewer, arena, message_new(arena, &pb__list_hosts_request__descriptor), error));
        ASSERT_DENIED(store_cancel_task(store, *viewer, "t", error));
        ASSERT_DENIED(store_delete_task(store, *viewer, "t", error));
        const Pb__ListTasksRequest *all = message_new(arena, &pb__list_tasks_request__descriptor);
        assert_int_equal(store_list_tasks(store, *viewer, arena, all, error)->n_tasks, 0);
    }
    assert_ok(store_get_decision(store, VIEWER_HOST("owner"), arena, "t", 1, error));
}

static const char *reason_for(Store *store, Arena *arena, const char *task_id)
{
    g_autoptr(GError) cause = NULL;
    store_get_task(store, VIEWER_HOST("h"), arena, task_id, &cause);
    return arena_strdup(arena, fault_reason(cause));
}

TEST(a_task_that_cannot_be_read_has_a_reason_code)
{
    Store *store = fixture_store(arena);
    REPORT(store, "other", fixture_decision(arena, "theirs", 1),
           fixture_decision(arena, "gone", 1));
    assert_ok(store_delete_task(store, VIEWER_SERVICE, "gone", error));
    assert_text(reason_for(store, arena, "never"), REASON_TASK_UNKNOWN);
    assert_text(reason_for(store, arena, "gone"), REASON_TASK_DELETED);
    assert_text(reason_for(store, arena, "theirs"), REASON_TASK_NOT_OWNED);
}

TEST(sql_and_c_agree_on_which_statuses_are_final)
{
    Store *store = fixture_store(arena);
    const ProtobufCEnumDescriptor *statuses = &pb__task_status__descriptor;
    for (unsigned i = 0; i < statuses->n_values; i++) {
        int status = statuses->values[i].value;
        const char *query = arena_printf(
            arena, "SELECT count(*) FROM (SELECT '%s' AS status) t WHERE " SCHEMA_STATUS_IS_FINAL,
            message_enum_name(arena, statuses, status));
        assert_int_equal(fixture_number(store, query), event_status_is_final(status));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_of_any_size_give_every_decision_once_in_step_order),
        cmocka_unit_test(a_page_stays_under_what_a_default_client_accepts),
        cmocka_unit_test(a_page_token_serves_only_the_list_that_gave_it),
        cmocka_unit_test(tasks_are_listed_newest_first_for_all_or_for_one_host),
        cmocka_unit_test(tasks_are_filtered_by_status_host_time_and_goal),
        cmocka_unit_test(tasks_are_filtered_by_lists_ids_and_whole_goals_and_counted),
        cmocka_unit_test(a_task_has_its_steps_tokens_duration_and_first_unmet_expectation),
        cmocka_unit_test(what_is_missing_is_not_found),
        cmocka_unit_test(a_viewer_reaches_nothing_of_a_task_that_is_not_its_own),
        cmocka_unit_test(a_task_that_cannot_be_read_has_a_reason_code),
        cmocka_unit_test(sql_and_c_agree_on_which_statuses_are_final),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
