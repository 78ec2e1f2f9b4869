#include "fixture.h"
#include "message/timestamp.h"
#include "store/claim.h"
#include "store/hosts.h"
#include "store/leases.h"
#include "store/queue.h"
#include "store/waiting.h"

#define STATUS(name) PB__TASK_STATUS__TASK_STATUS_##name
#define LABELS(...) ((const char *[]){__VA_ARGS__, NULL})

enum { HOUR_MS = 3600 * 1000, PAST_MS = -1000 };

static Pb__SubmitTaskRequest *order(Arena *arena, const char *task_id)
{
    Pb__SubmitTaskRequest *request = message_new(arena, &pb__submit_task_request__descriptor);
    request->task_id = task_id;
    request->goal = "a goal";
    return request;
}

static Pb__Device *device(Arena *arena, Pb__Platform platform, const char **labels)
{
    Pb__Device *made = message_new(arena, &pb__device__descriptor);
    made->name = "d";
    made->platform = platform;
    made->labels = labels;
    made->n_labels = labels ? g_strv_length((char **)labels) : 0;
    return made;
}

static const char *claim(Store *store, Arena *arena, const Pb__Device *taker, gint64 milliseconds)
{
    GError *fault = NULL, **error = &fault;
    const Pb__Task *task =
        store_claim_task(store, VIEWER_HOST("h"), arena, taker ? taker : device(arena, 0, NULL),
                         "claim", milliseconds, error);
    assert_ok(!fault);
    return task ? task->task_id : NULL;
}

static Pb__TaskStatus status_of(Store *store, Arena *arena, const char *task_id)
{
    const Pb__Task *task = store_get_task(store, VIEWER_SERVICE, arena, task_id, NULL);
    assert_non_null(task);
    return task->status;
}

TEST(the_same_submission_again_queues_nothing_and_another_under_its_id_is_refused)
{
    Store *store = fixture_store(arena);
    Pb__SubmitTaskRequest *request = order(arena, "t");
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, request, error));
    assert_text(claim(store, arena, NULL, HOUR_MS), "t");
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, request, error));
    assert_null(claim(store, arena, NULL, HOUR_MS));
    request->app = "another";
    assert_fault(store_submit_task(store, VIEWER_SERVICE, arena, request, error),
                 FAULT_ALREADY_EXISTS, "task_id t");
}

TEST(a_submission_is_the_same_only_if_its_options_are)
{
    Store *store = fixture_store(arena);
    Pb__SubmitTaskRequest *plain = order(arena, "t"), *limited = order(arena, "t");
    limited->options = message_new(arena, &pb__task_options__descriptor);
    limited->options->max_steps = 5;
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, limited, error));
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, limited, error));
    assert_fault(store_submit_task(store, VIEWER_SERVICE, arena, plain, error),
                 FAULT_ALREADY_EXISTS, "task_id t");
    limited->options->max_steps = 6;
    assert_fault(store_submit_task(store, VIEWER_SERVICE, arena, limited, error),
                 FAULT_ALREADY_EXISTS, "task_id t");
}

TEST(a_device_gets_the_oldest_task_that_suits_it)
{
    Store *store = fixture_store(arena);
    Pb__SubmitTaskRequest *orders[] = {order(arena, "1-ios"), order(arena, "2-labels"),
                                       order(arena, "3-any")};
    orders[0]->platform = PB__PLATFORM__PLATFORM_IOS;
    orders[1]->labels = LABELS("tablet", "rack_1");
    orders[1]->n_labels = 2;
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, orders[i], error));

    const Pb__Device *near_miss =
        device(arena, PB__PLATFORM__PLATFORM_ANDROID, LABELS("tablet", "rack-1"));
    const Pb__Device *full =
        device(arena, PB__PLATFORM__PLATFORM_IOS, LABELS("rack_1", "new", "tablet"));
    assert_text(claim(store, arena, near_miss, HOUR_MS), "3-any");
    assert_null(claim(store, arena, near_miss, HOUR_MS));
    assert_text(claim(store, arena, full, HOUR_MS), "1-ios");
    assert_text(claim(store, arena, full, HOUR_MS), "2-labels");
    assert_text(store_get_task(store, VIEWER_SERVICE, arena, "2-labels", error)->labels[1],
                "rack_1");
}

TEST(a_claim_that_never_starts_goes_back_to_the_queue)
{
    Store *store = fixture_store(arena);
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, order(arena, "t"), error));
    assert_text(claim(store, arena, NULL, PAST_MS), "t");
    assert_contains(REPORT(store, "h", fixture_decision(arena, "t", 1))[0], "is queued");

    assert_ok(store_expire_leases(store, HOUR_MS, error));
    assert_fault(store_start_task(store, VIEWER_HOST("h"), "t", "claim", HOUR_MS, error),
                 FAULT_FAILED_PRECONDITION, "ran out");
    assert_text(claim(store, arena, NULL, HOUR_MS), "t");
}

TEST(a_started_task_is_lost_and_not_run_again_and_a_late_finish_replaces_that)
{
    Store *store = fixture_store(arena);
    bool is_cancelled = true;
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, order(arena, "t"), error) &&
              claim(store, arena, NULL, HOUR_MS));
    assert_ok(store_start_task(store, VIEWER_HOST("h"), "t", "claim", PAST_MS, error));
    assert_ok(store_start_task(store, VIEWER_HOST("h"), "t", "claim", PAST_MS, error));
    assert_fault(store_start_task(store, VIEWER_HOST("other"), "t", "claim", HOUR_MS, error),
                 FAULT_FAILED_PRECONDITION, "");
    assert_ok(store_renew_lease(&is_cancelled, store, VIEWER_HOST("h"), "t", HOUR_MS, error) &&
              store_expire_leases(store, PAST_MS, error));
    assert_true(!is_cancelled && status_of(store, arena, "t") == STATUS(RUNNING));

    assert_ok(store_renew_lease(&is_cancelled, store, VIEWER_HOST("h"), "t", PAST_MS, error) &&
              store_expire_leases(store, HOUR_MS, error));
    assert_int_equal(status_of(store, arena, "t"), STATUS(LOST));
    assert_null(claim(store, arena, NULL, HOUR_MS));
    assert_fault(store_renew_lease(&is_cancelled, store, VIEWER_HOST("h"), "t", HOUR_MS, error),
                 FAULT_FAILED_PRECONDITION, "not running");

    Pb__TaskFinished *ending = message_new(arena, &pb__task_finished__descriptor);
    ending->task_id = "t";
    ending->status = STATUS(SUCCEEDED);
    const char **rejections = REPORT(store, "h", fixture_decision(arena, "t", 1), ending);
    assert_true(!rejections[0] && !rejections[1] &&
                status_of(store, arena, "t") == STATUS(SUCCEEDED));
}

TEST(a_task_with_no_lease_is_lost_after_a_long_silence_until_its_host_is_heard_again)
{
    Store *store = fixture_store(arena);
    REPORT(store, "h", fixture_decision(arena, "t", 1));
    assert_ok(store_expire_leases(store, HOUR_MS, error));
    assert_int_equal(status_of(store, arena, "t"), STATUS(RUNNING));
    assert_ok(store_expire_leases(store, PAST_MS, error));
    assert_int_equal(status_of(store, arena, "t"), STATUS(LOST));

    bool is_cancelled = false;
    assert_ok(store_cancel_task(store, VIEWER_SERVICE, "t", error) &&
              store_renew_lease(&is_cancelled, store, VIEWER_HOST("h"), "t", HOUR_MS, error));
    assert_true(is_cancelled && status_of(store, arena, "t") == STATUS(RUNNING));
}

TEST(a_claim_from_before_the_clock_was_set_back_ends_as_any_other)
{
    Store *store = fixture_store(arena);
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, order(arena, "far"), error) &&
              claim(store, arena, NULL, HOUR_MS / 6));
    assert_ok(store_clamp_leases(store, HOUR_MS, error) &&
              store_expire_leases(store, HOUR_MS, error));
    assert_null(claim(store, arena, NULL, HOUR_MS));
    assert_ok(store_clamp_leases(store, PAST_MS, error) &&
              store_expire_leases(store, HOUR_MS, error));
    assert_text(claim(store, arena, NULL, HOUR_MS), "far");
}

TEST(a_task_from_before_the_clock_was_set_back_keeps_its_turn)
{
    Store *store = fixture_store(arena);
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, order(arena, "early"), error) &&
              sql_pool_query(store->pool, arena,
                             "UPDATE task SET created_at = created_at + 600000000", SQL_NO_PARAMS,
                             error) &&
              store_clamp_leases(store, HOUR_MS, error) &&
              store_submit_task(store, VIEWER_SERVICE, arena, order(arena, "late"), error));
    assert_text(claim(store, arena, NULL, HOUR_MS), "early");
}

TEST(cancelling_ends_a_queued_task_and_tells_the_host_of_a_running_one)
{
    Store *store = fixture_store(arena);
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, order(arena, "claimed"), error) &&
              claim(store, arena, NULL, HOUR_MS));
    REPORT(store, "h", fixture_decision(arena, "running", 1));
    assert_ok(store_cancel_task(store, VIEWER_SERVICE, "claimed", error) &&
              store_cancel_task(store, VIEWER_SERVICE, "running", error));

    assert_int_equal(status_of(store, arena, "claimed"), STATUS(CANCELLED));
    assert_fault(store_start_task(store, VIEWER_HOST("h"), "claimed", "claim", HOUR_MS, error),
                 FAULT_FAILED_PRECONDITION, "cancelled");
    bool is_cancelled = false;
    assert_ok(store_renew_lease(&is_cancelled, store, VIEWER_HOST("h"), "running", HOUR_MS, error));
    assert_true(is_cancelled);
}

static void *claim_all(void *store)
{
    g_autoptr(Arena) arena = arena_new();
    int count = 0;
    while (store_claim_task(store, VIEWER_HOST("h"), arena, device(arena, 0, NULL), "claim",
                            HOUR_MS, NULL))
        count++;
    return GINT_TO_POINTER(count);
}

TEST(cancelling_again_is_not_audited_again)
{
    Store *store = fixture_store(arena);
    REPORT(store, "h", fixture_decision(arena, "running", 1));
    assert_ok(store_cancel_task(store, VIEWER_SERVICE, "running", error));
    assert_ok(store_cancel_task(store, VIEWER_SERVICE, "running", error));
    assert_int_equal(fixture_number(store, "SELECT count(*) FROM audit_event"), 1);
}

TEST(many_claimers_never_get_the_same_task)
{
    enum { TASKS = 120 };
    Store *store = fixture_store(arena);
    for (int i = 0; i < TASKS; i++)
        assert_ok(store_submit_task(store, VIEWER_SERVICE, arena,
                                    order(arena, arena_printf(arena, "t%d", i)), error));
    GThread *threads[6];
    int claimed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("claimer", claim_all, store);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        claimed += GPOINTER_TO_INT(g_thread_join(threads[i]));
    assert_int_equal(claimed, TASKS);
}

TEST(a_notification_reaches_another_process_through_postgresql)
{
    fixture_need_postgresql("on SQLite, one process does it all");
    const char *url = fixture_new_url(arena);
    Store *here = fixture_open(arena, url), *there = fixture_open(arena, url);
    g_autoptr(SqlListener) wanted = sql_listener_new(there->notifier, "wanted");
    g_autoptr(SqlListener) other = sql_listener_new(there->notifier, "other");
    sql_notifier_start_relay(here->notifier, url);
    sql_notifier_start_relay(there->notifier, url);
    /* Connecting wakes everyone. */
    assert_true(sql_listener_wait(wanted, DEADLINE_NEVER) &&
                sql_listener_wait(other, DEADLINE_NEVER));

    store_notify(here, "wanted");
    assert_true(sql_listener_wait(wanted, DEADLINE_NEVER));
    assert_false(sql_listener_wait(other, (Deadline){0}));
}

TEST(the_oldest_suitable_task_is_found_among_kinds_that_share_a_first_label)
{
    Store *store = fixture_store(arena);
    const char *longest[33] = {0};
    for (int i = 0; i < 32; i++)
        longest[i] = arena_adopt(
            arena,
            g_compute_checksum_for_string(G_CHECKSUM_SHA512, arena_printf(arena, "%d", i), -1),
            g_free);
    const char **wishes[] = {
        LABELS("a", "missing"), LABELS("a-b"), LABELS("b", "a"), longest, LABELS("a"),
        LABELS("b", "a")};
    for (size_t i = 0; i < G_N_ELEMENTS(wishes); i++) {
        Pb__SubmitTaskRequest *request = order(arena, arena_printf(arena, "t%zu", i));
        request->labels = wishes[i];
        request->n_labels = g_strv_length((char **)wishes[i]);
        assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, request, error));
    }
    const Pb__Device *taker = device(arena, 0, LABELS("a", "b"));
    assert_text(claim(store, arena, taker, HOUR_MS), "t2");
    assert_text(claim(store, arena, taker, HOUR_MS), "t4");
    assert_text(claim(store, arena, taker, HOUR_MS), "t5");
    assert_null(claim(store, arena, taker, HOUR_MS));
    assert_text(claim(store, arena, device(arena, 0, longest), HOUR_MS), "t3");
}

TEST(a_paused_queue_hands_out_and_starts_nothing_until_it_is_resumed)
{
    Store *store = fixture_store(arena);
    const char *ids[] = {"1-running", "2-claimed", "3-queued"};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, order(arena, ids[i]), error));
    assert_true(claim(store, arena, NULL, HOUR_MS) && claim(store, arena, NULL, HOUR_MS));
    assert_ok(store_start_task(store, VIEWER_HOST("h"), ids[0], "claim", HOUR_MS, error));

    assert_ok(store_set_queue_paused(store, true, error));
    assert_null(claim(store, arena, NULL, HOUR_MS));
    assert_fault(store_start_task(store, VIEWER_HOST("h"), ids[1], "claim", HOUR_MS, error),
                 FAULT_FAILED_PRECONDITION, "paused");
    assert_ok(store_start_task(store, VIEWER_HOST("h"), ids[0], "claim", HOUR_MS, error));
    assert_ok(store_renew_lease(&(bool){false}, store, VIEWER_HOST("h"), ids[0], HOUR_MS, error));

    assert_ok(store_set_queue_paused(store, false, error));
    assert_text(claim(store, arena, NULL, HOUR_MS), ids[2]);
}

TEST(a_task_that_has_not_started_by_its_deadline_fails_and_never_runs)
{
    Store *store = fixture_store(arena);
    const char *ids[] = {"1-claimed", "2-overdue", "3-in-time"};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        Pb__SubmitTaskRequest *request = order(arena, ids[i]);
        request->start_by = timestamp_new(arena, g_get_real_time() + G_TIME_SPAN_HOUR);
        assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, request, error));
        assert_non_null(store_submit_task(store, VIEWER_SERVICE, arena, request, error)->start_by);
    }
    assert_fault(store_submit_task(store, VIEWER_SERVICE, arena, order(arena, ids[0]), error),
                 FAULT_ALREADY_EXISTS, "");
    assert_text(claim(store, arena, NULL, HOUR_MS), ids[0]);
    fixture_query(store, arena, "UPDATE task SET start_by = 1 WHERE task_id <> '3-in-time'");

    assert_fault(store_start_task(store, VIEWER_HOST("h"), ids[0], "claim", HOUR_MS, error),
                 FAULT_FAILED_PRECONDITION, "");
    assert_text(claim(store, arena, NULL, HOUR_MS), ids[2]);
    assert_ok(store_fail_overdue_tasks(store, error));
    assert_int_equal(status_of(store, arena, ids[0]), STATUS(FAILED));
    assert_int_equal(status_of(store, arena, ids[1]), STATUS(FAILED));
    assert_int_equal(status_of(store, arena, ids[2]), STATUS(QUEUED));
}

/* The reason of the task "t" when the only device is `only`, or no host is online for NULL. */
static const char *waiting_reason(Store *store, Arena *arena, Pb__Device *only, GError **error)
{
    if (only) {
        Pb__Host *host = message_new(arena, &pb__host__descriptor);
        host->devices = &only;
        host->n_devices = 1;
        assert_ok(store_put_host(store, VIEWER_HOST("h"), host, error));
    }
    Pb__Task *task = store_get_task(store, VIEWER_SERVICE, arena, "t", error);
    assert_ok(store_explain_waiting(store, VIEWER_SERVICE, arena, &task, 1, error));
    return task->waiting_reason;
}

TEST(a_queued_task_says_what_it_waits_for)
{
    Store *store = fixture_store(arena);
    Pb__SubmitTaskRequest *request = order(arena, "t");
    request->platform = PB__PLATFORM__PLATFORM_IOS;
    request->labels = LABELS("eu");
    request->n_labels = 1;
    assert_ok(store_submit_task(store, VIEWER_SERVICE, arena, request, error));
    assert_text(waiting_reason(store, arena, NULL, error), "no host is online");
    assert_text(waiting_reason(store, arena, device(arena, 0, LABELS("us")), error),
                "no device has the label eu");

    Pb__Device *phone = device(arena, PB__PLATFORM__PLATFORM_ANDROID, LABELS("eu"));
    assert_contains(waiting_reason(store, arena, phone, error), "no device has the platform ios");
    phone->platform = PB__PLATFORM__PLATFORM_IOS;
    assert_contains(waiting_reason(store, arena, phone, error), "are unhealthy");
    phone->healthy = true;
    assert_contains(waiting_reason(store, arena, phone, error), "is idle");
    phone->task_id = "another";
    assert_contains(waiting_reason(store, arena, phone, error), "are busy");
    assert_ok(store_set_queue_paused(store, true, error));
    assert_text(waiting_reason(store, arena, phone, error), "the queue is paused");
    fixture_query(store, arena, "UPDATE task SET claim_id = 'held'");
    assert_contains(waiting_reason(store, arena, phone, error), "--requeue");
    assert_ok(store_cancel_task(store, VIEWER_SERVICE, "t", error));
    assert_text(waiting_reason(store, arena, phone, error), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_same_submission_again_queues_nothing_and_another_under_its_id_is_refused),
        cmocka_unit_test(a_submission_is_the_same_only_if_its_options_are),
        cmocka_unit_test(a_device_gets_the_oldest_task_that_suits_it),
        cmocka_unit_test(a_claim_that_never_starts_goes_back_to_the_queue),
        cmocka_unit_test(a_started_task_is_lost_and_not_run_again_and_a_late_finish_replaces_that),
        cmocka_unit_test(
            a_task_with_no_lease_is_lost_after_a_long_silence_until_its_host_is_heard_again),
        cmocka_unit_test(a_claim_from_before_the_clock_was_set_back_ends_as_any_other),
        cmocka_unit_test(a_task_from_before_the_clock_was_set_back_keeps_its_turn),
        cmocka_unit_test(cancelling_ends_a_queued_task_and_tells_the_host_of_a_running_one),
        cmocka_unit_test(cancelling_again_is_not_audited_again),
        cmocka_unit_test(many_claimers_never_get_the_same_task),
        cmocka_unit_test(a_notification_reaches_another_process_through_postgresql),
        cmocka_unit_test(the_oldest_suitable_task_is_found_among_kinds_that_share_a_first_label),
        cmocka_unit_test(a_paused_queue_hands_out_and_starts_nothing_until_it_is_resumed),
        cmocka_unit_test(a_task_that_has_not_started_by_its_deadline_fails_and_never_runs),
        cmocka_unit_test(a_queued_task_says_what_it_waits_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
