#include "fixture.h"
#include "message/timestamp.h"
#include "store/approvals.h"
#include "store/ingest.h"
#include "store/leases.h"
#include "store/step_tools.h"
#include "store/tokens.h"

TEST(the_log_holds_the_prompt_the_call_and_four_nullable_texts)
{
    Store *store = fixture_store(arena);
    Pb__PlannerDecisionRecord *full = fixture_decision(arena, "t", 1);
    full->user_prompt = "prompt";
    full->rationale = "because";
    full->thinking = "";
    full->purpose = "in order to";
    full->expected_outcome = "it shows";
    REPORT(store, "h", full, fixture_decision(arena, "t", 2));

    const SqlRows *rows =
        fixture_query(store, arena,
                      "SELECT user_prompt, tool_name, rationale, thinking, purpose,"
                      " expected_outcome FROM planner_decision_log ORDER BY step_index");
    const char *expected[] = {"prompt", "tap", "because", "",   "in order to", "it shows",
                              NULL,     "tap", NULL,      NULL, NULL,          NULL};
    assert_int_equal(rows->count, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_text(rows->cells[i].bytes, expected[i]);
}

TEST(purpose_and_expected_outcome_are_kept_apart_from_the_arguments)
{
    Store *store = fixture_store(arena);
    Pb__PlannerDecisionRecord *record = fixture_decision(arena, "t", 1);
    record->arguments_json = "{\"z\": 1e2, \"a\": \"\\u0000\"}";
    record->purpose = "open it";
    record->expected_outcome = "it opens";
    REPORT(store, "h", record);

    const Pb__PlannerDecisionRecord *read = fixture_decisions(store, arena, "t")->decisions[0];
    assert_text(read->arguments_json, record->arguments_json);
    assert_text(read->purpose, "open it");
    assert_text(read->expected_outcome, "it opens");
}

static void assert_same(Arena *arena, const void *actual, const void *expected)
{
    ProtobufCBinaryData a = message_pack(arena, actual), b = message_pack(arena, expected);
    assert_int_equal(a.len, b.len);
    assert_memory_equal(a.data, b.data, a.len);
}

TEST(a_record_with_no_model_values_is_stored_and_read_like_any_other)
{
    Store *store = fixture_store(arena);
    Pb__PlannerDecisionRecord *bare = fixture_decision(arena, "t", 1);
    assert_null(REPORT(store, "h", bare)[0]);
    const Pb__ListDecisionsResponse *page = fixture_decisions(store, arena, "t");
    assert_int_equal(page->n_decisions, 1);
    assert_same(arena, page->decisions[0], bare);
}

/* Gives every field a value, so that one without a column cannot go unnoticed. */
static void *filled(Arena *arena, const ProtobufCMessageDescriptor *type)
{
    if (type == &pb__timestamp__descriptor)
        return timestamp_new(arena, G_GINT64_CONSTANT(1800000000123456));
    ProtobufCMessage *message = message_new(arena, type);
    for (const ProtobufCFieldDescriptor *field = type->fields;
         field < type->fields + type->n_fields; field++) {
        void *member = message_member(message, field);
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            *message_count(message, field) = 1;
            member = *(void **)member = ARENA_NEW(arena, void *, 1);
        }
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            *(void **)member = filled(arena, field->descriptor);
        else if (field->type == PROTOBUF_C_TYPE_BYTES)
            *(ProtobufCBinaryData *)member = (ProtobufCBinaryData){3, (uint8_t *)"\0\xFF'"};
        else if (field->type == PROTOBUF_C_TYPE_STRING)
            *(const char **)member = g_str_equal(field->name, "task_id") ? "t"
                                     : g_str_equal(field->name, "media_type")
                                         ? "image/png"
                                         : arena_printf(arena, "%s '); -- 語🙂", field->name);
        else if (field->type == PROTOBUF_C_TYPE_UINT32)
            *(uint32_t *)member = G_MAXUINT32 - field->id;
        else if (field->type == PROTOBUF_C_TYPE_INT32)
            *(int32_t *)member =
                g_str_equal(field->name, "step_index") ? G_MAXINT32 : (int32_t)field->id;
        else
            *(int *)member = field->descriptor == &pb__task_status__descriptor ? 4 : 1;
    }
    return message;
}

TEST(every_field_of_every_kind_of_event_reads_back)
{
    Store *store = fixture_store(arena);
    const ProtobufCMessageDescriptor *events = &pb__report_request__descriptor;
    for (unsigned i = 0; i < 2 * events->n_fields; i++)
        assert_null(REPORT(store, "h", filled(arena, events->fields[i / 2].descriptor))[0]);

    const Pb__ListDecisionsResponse *page = fixture_decisions(store, arena, "t");
    assert_same(arena, page->decisions[0], filled(arena, &pb__planner_decision_record__descriptor));
    assert_same(arena, page->results[0], filled(arena, &pb__step_result__descriptor));
    assert_same(arena, page->verdicts[0], filled(arena, &pb__step_verdict__descriptor));
    assert_same(arena, store_get_screenshot(store, VIEWER_SERVICE, arena, "t", G_MAXINT32, error),
                filled(arena, &pb__step_screenshot__descriptor));
    assert_same(
        arena,
        store_get_step_tools(&(bool){false}, store, VIEWER_SERVICE, arena, "t", G_MAXINT32, error),
        filled(arena, &pb__step_tools__descriptor));

    Pb__ListModelMissesRequest *request =
        message_new(arena, &pb__list_model_misses_request__descriptor);
    request->task_id = "t";
    assert_same(arena,
                store_list_model_misses(store, VIEWER_SERVICE, arena, request, error)->misses[0],
                filled(arena, &pb__model_miss__descriptor));

    assert_same(arena, store_get_flow_report(store, VIEWER_SERVICE, arena, "t", error),
                filled(arena, &pb__flow_report__descriptor));

    Pb__ListApprovalsRequest *of_task = message_new(arena, &pb__list_approvals_request__descriptor);
    of_task->task_id = "t";
    const Pb__Approval *approval =
        store_list_approvals(store, VIEWER_SERVICE, arena, of_task, error)->approvals[0];
    assert_same(arena, approval->request, filled(arena, &pb__approval_request__descriptor));
    assert_same(arena, approval->answer, filled(arena, &pb__approval_answer__descriptor));

    const Pb__Task *task = store_get_task(store, VIEWER_SERVICE, arena, "t", error);
    const Pb__TaskStarted *start = filled(arena, &pb__task_started__descriptor);
    const Pb__TaskFinished *ending = filled(arena, &pb__task_finished__descriptor);
    assert_text(task->goal, start->goal);
    assert_text(task->summary, ending->summary);
    assert_text(task->answer, ending->answer);
    assert_true(task->verified);
    assert_same(arena, task->started_at, start->started_at);
    assert_same(arena, task->finished_at, ending->finished_at);
}

TEST(the_same_record_again_changes_nothing_and_a_different_one_is_rejected)
{
    Store *store = fixture_store(arena);
    Pb__PlannerDecisionRecord *first = fixture_decision(arena, "t", 1);
    Pb__PlannerDecisionRecord *other = fixture_decision(arena, "t", 1);
    other->rationale = "";
    for (int batch = 0; batch < 2; batch++) {
        const char **rejections =
            REPORT(store, "h", first, first, other, fixture_decision(arena, "t", 2));
        assert_true(!rejections[0] && !rejections[1] && !rejections[3]);
        assert_contains(rejections[2], "task_id t, step_index 1: its rationale is not the same");
    }
    const Pb__ListDecisionsResponse *page = fixture_decisions(store, arena, "t");
    assert_int_equal(page->n_decisions, 2);
    assert_null(page->decisions[0]->rationale);
}

TEST(the_first_host_to_report_a_task_owns_it)
{
    Store *store = fixture_store(arena);
    REPORT(store, "first", fixture_decision(arena, "t", 1));
    const char **rejections =
        REPORT(store, "second", fixture_decision(arena, "t", 2), fixture_decision(arena, "own", 1));
    assert_contains(rejections[0], "another host");
    assert_null(rejections[1]);

    const Pb__Task *task = store_get_task(store, VIEWER_SERVICE, arena, "t", error);
    assert_text(task->host, "first");
    assert_int_equal(task->status, PB__TASK_STATUS__TASK_STATUS_RUNNING);
    assert_int_equal(fixture_decisions(store, arena, "t")->n_decisions, 1);
}

TEST(a_late_start_does_not_undo_a_finish_and_a_second_finish_is_rejected)
{
    Store *store = fixture_store(arena);
    Pb__TaskFinished *ending = filled(arena, &pb__task_finished__descriptor);
    REPORT(store, "h", ending);
    ending->status = PB__TASK_STATUS__TASK_STATUS_SUCCEEDED;
    const char **rejections =
        REPORT(store, "h", filled(arena, &pb__task_started__descriptor), ending);
    assert_null(rejections[0]);
    assert_contains(rejections[1], "its status is not the same");
    assert_int_equal(store_get_task(store, VIEWER_SERVICE, arena, "t", error)->status,
                     PB__TASK_STATUS__TASK_STATUS_FAILED);
}

TEST(a_repeated_system_prompt_is_stored_once_and_read_back_whole)
{
    Store *store = fixture_store(arena);
    const char *prompts[] = {"one", "one", "two", "one", ""};
    Pb__PlannerDecisionRecord *records[G_N_ELEMENTS(prompts)];
    for (int i = 0; i < (int)G_N_ELEMENTS(prompts); i++) {
        records[i] = fixture_decision(arena, "t", i + 1);
        records[i]->system_prompt = prompts[i];
    }
    REPORT(store, "h", records[0]);
    REPORT(store, "h", records[1], records[2], records[3], records[4]);

    assert_int_equal(fixture_number(store, "SELECT count(*) FROM system_prompt"), 2);
    const Pb__ListDecisionsResponse *page = fixture_decisions(store, arena, "t");
    for (size_t i = 0; i < G_N_ELEMENTS(prompts); i++)
        assert_text(page->decisions[i]->system_prompt, prompts[i]);
}

TEST(an_event_that_the_database_refuses_does_not_sink_its_batch)
{
    Store *store = fixture_store(arena);
    fixture_query(
        store, arena,
        "ALTER TABLE planner_decision_log ADD COLUMN fussy INTEGER CHECK (step_index <> 2)");
    const char **rejections =
        REPORT(store, "h", fixture_decision(arena, "t", 1), fixture_decision(arena, "t", 2),
               fixture_decision(arena, "t", 3));
    assert_true(!rejections[0] && rejections[1] && !rejections[2]);
    assert_int_equal(fixture_decisions(store, arena, "t")->n_decisions, 2);
}

static PendingWrite *begin(Ingest *ingest, Arena *arena, const char *task_id, int step_index)
{
    ReportedEvent *reported = ARENA_NEW(arena, ReportedEvent, 1);
    *reported = (ReportedEvent){
        .viewer = VIEWER_HOST("h"),
        .event = event_new(arena, &fixture_decision(arena, task_id, step_index)->base)};
    GPtrArray *batch = arena_list(arena);
    g_ptr_array_add(batch, reported);
    return ingest_begin(ingest, batch, 1);
}

TEST(a_delivery_that_is_not_committed_fails_and_leaves_nothing)
{
    Store *store = fixture_store(arena);
    fixture_query(store, arena, "DROP TABLE planner_decision_log");
    Ingest *ingest = ingest_start(store);
    assert_fault(ingest_end(begin(ingest, arena, "t", 1), error), FAULT_UNAVAILABLE,
                 "send them again");
    ingest_stop(ingest);
    assert_int_equal(fixture_number(store, "SELECT count(*) FROM task"), 0);
}

TEST(deliveries_that_wait_together_are_committed_together)
{
    fixture_need_postgresql("only PostgreSQL tells a row's transaction");
    Store *store = fixture_store(arena);
    Ingest *ingest = ingest_start(store);
    PendingWrite *deliveries[50];
    {
        g_auto(SqlLease) blocker = sql_pool_lease(store->pool, error);
        assert_ok(sql_script(blocker.sql, "BEGIN; LOCK task", error));
        for (int i = 0; i < 50; i++)
            deliveries[i] = begin(ingest, arena, "t", i + 1);
    }
    for (int i = 0; i < 50; i++)
        assert_ok(ingest_end(deliveries[i], error));
    ingest_stop(ingest);
    assert_int_equal(fixture_number(store, "SELECT count(*) FROM planner_decision_log"), 50);
    /* Each of the two writers may have taken some before it was held up. */
    assert_in_range(
        fixture_number(store, "SELECT count(DISTINCT xmin::text) FROM planner_decision_log"), 1, 4);
}

TEST(reports_leases_and_token_checks_work_while_reads_hold_every_connection_of_theirs)
{
    Store *store = fixture_store(arena);
    SqlLease readers[STORE_GENERAL_CONNECTIONS];
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        readers[i] = sql_pool_lease(store->pool, error);
    assert_null(REPORT(store, "h", fixture_decision(arena, "t", 1))[0]);
    assert_ok(store_renew_lease(&(bool){false}, store, VIEWER_HOST("h"), "t", 1000, error));
    assert_fault(store_read_token(store, arena, "wrong", error), FAULT_UNAUTHENTICATED, "");
    assert_true(store_ping(store));
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        sql_lease_end(&readers[i]);
}

TEST(only_a_backlog_of_reports_counts_as_overload)
{
    Store *store = fixture_store(arena);
    Ingest *ingest = ingest_start(store);
    assert_ok(ingest_end(begin(ingest, arena, "t", 1), error));
    assert_int_equal(store->overloaded_until, 0);

    GPtrArray *pile = arena_list(arena);
    for (int step = 1; step <= 100; step++) {
        ReportedEvent *reported = ARENA_NEW(arena, ReportedEvent, 1);
        *reported =
            (ReportedEvent){.viewer = VIEWER_HOST("h"),
                            .event = event_new(arena, &fixture_decision(arena, "t", step)->base)};
        g_ptr_array_add(pile, reported);
    }
    gint64 before = g_get_monotonic_time();
    assert_ok(ingest_end(ingest_begin(ingest, pile, 1), error));
    ingest_stop(ingest);
    assert_true(store->overloaded_until > before);
}

TEST(two_writers_that_get_the_same_events_in_opposite_orders_store_each_once)
{
    enum { COUNT = 400 };
    Store *store = fixture_store(arena);
    Ingest *writers[] = {ingest_start(store), ingest_start(store)};
    GPtrArray *deliveries = arena_list(arena);
    for (int i = 0; i < 2 * COUNT; i++) {
        int n = i % 2 ? i / 2 : COUNT - 1 - i / 2;
        g_ptr_array_add(deliveries,
                        begin(writers[i % 2], arena, arena_printf(arena, "t%d", n % 20), n + 1));
    }
    for (guint i = 0; i < deliveries->len; i++)
        assert_ok(ingest_end(deliveries->pdata[i], error));
    ingest_stop(writers[0]);
    ingest_stop(writers[1]);
    assert_int_equal(fixture_number(store, "SELECT count(*) FROM planner_decision_log"), COUNT);
}

static bool lock_task_and_vanish(Sql *sql, void *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    assert_ok(sql_execute(sql, "UPDATE task SET heard_at = 1", SQL_NO_PARAMS, error));
    assert_null(REPORT(store, "h", fixture_decision(arena, "t", 2))[0]);
    return true;
}

TEST(a_replica_that_vanishes_in_a_transaction_loses_its_locks)
{
    fixture_need_postgresql("on SQLite, a process's locks go with it");
    Store *store = fixture_store(arena);
    REPORT(store, "h", fixture_decision(arena, "t", 1));
    assert_fault(store_transaction(store, lock_task_and_vanish, store, error), FAULT_UNAVAILABLE,
                 "");
    assert_int_equal(fixture_decisions(store, arena, "t")->n_decisions, 2);
}

TEST(the_pool_replaces_connections_that_the_server_has_ended)
{
    fixture_need_postgresql("SQLite has no server");
    const char *url = fixture_new_url(arena);
    Store *store = fixture_open(arena, url);
    assert_ok(store_migrate(store, store_latest_migration(), error));
    assert_int_equal(
        fixture_number(fixture_open(arena, url),
                       "SELECT count(pg_terminate_backend(pid, 60000)) FROM pg_stat_activity"
                       " WHERE datname = current_database() AND pid <> pg_backend_pid()"
                       " AND application_name = 'whytap'"),
        1);
    assert_null(REPORT(store, "h", fixture_decision(arena, "t", 1))[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_log_holds_the_prompt_the_call_and_four_nullable_texts),
        cmocka_unit_test(purpose_and_expected_outcome_are_kept_apart_from_the_arguments),
        cmocka_unit_test(a_record_with_no_model_values_is_stored_and_read_like_any_other),
        cmocka_unit_test(every_field_of_every_kind_of_event_reads_back),
        cmocka_unit_test(the_same_record_again_changes_nothing_and_a_different_one_is_rejected),
        cmocka_unit_test(the_first_host_to_report_a_task_owns_it),
        cmocka_unit_test(a_late_start_does_not_undo_a_finish_and_a_second_finish_is_rejected),
        cmocka_unit_test(a_repeated_system_prompt_is_stored_once_and_read_back_whole),
        cmocka_unit_test(an_event_that_the_database_refuses_does_not_sink_its_batch),
        cmocka_unit_test(a_delivery_that_is_not_committed_fails_and_leaves_nothing),
        cmocka_unit_test(deliveries_that_wait_together_are_committed_together),
        cmocka_unit_test(
            reports_leases_and_token_checks_work_while_reads_hold_every_connection_of_theirs),
        cmocka_unit_test(only_a_backlog_of_reports_counts_as_overload),
        cmocka_unit_test(two_writers_that_get_the_same_events_in_opposite_orders_store_each_once),
        cmocka_unit_test(a_replica_that_vanishes_in_a_transaction_loses_its_locks),
        cmocka_unit_test(the_pool_replaces_connections_that_the_server_has_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
