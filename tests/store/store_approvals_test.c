#include "fixture.h"
#include "store/approvals.h"
#include "store/deletion.h"

#define OPERATOR(token_name) \
    ((Viewer){.name = (token_name), .project = DEFAULT_PROJECT, .sees_all_hosts = true})

/* With one task, "t" of the host "h", whose first step waits. */
static Store *store_with_request(Arena *arena)
{
    Store *store = fixture_store(arena);
    Pb__ApprovalRequest *request = message_new(arena, &pb__approval_request__descriptor);
    request->task_id = "t";
    request->step_index = 1;
    request->request_id = "r";
    request->action = "tap on button \"Pay\"";
    request->timeout_seconds = 3600;
    assert_null(REPORT(store, "h", request)[0]);
    return store;
}

static const Pb__ApprovalAnswer *answer(Store *store, Arena *arena, Viewer viewer, bool approve,
                                        GError **error)
{
    Pb__AnswerApprovalRequest *request =
        message_new(arena, &pb__answer_approval_request__descriptor);
    request->task_id = "t";
    request->step_index = 1;
    request->approve = approve;
    return store_answer_approval(store, viewer, arena, request, error);
}

static void report_answer(Store *store, Arena *arena, Pb__Ruling ruling, const char *answered_by)
{
    Pb__ApprovalAnswer *record = message_new(arena, &pb__approval_answer__descriptor);
    record->task_id = "t";
    record->step_index = 1;
    record->ruling = ruling;
    if (answered_by) {
        record->nullable_answered_by_case = PB__APPROVAL_ANSWER__NULLABLE_ANSWERED_BY_ANSWERED_BY;
        record->answered_by = answered_by;
    }
    assert_null(REPORT(store, "h", record)[0]);
}

static const Pb__ApprovalAnswer *listed_answer(Store *store, Arena *arena)
{
    Pb__ListApprovalsRequest *request = message_new(arena, &pb__list_approvals_request__descriptor);
    request->task_id = "t";
    const Pb__ListApprovalsResponse *list =
        store_list_approvals(store, VIEWER_SERVICE, arena, request, NULL);
    assert_true(list && list->n_approvals == 1 && list->approvals[0]->answer);
    return list->approvals[0]->answer;
}

TEST(a_host_cannot_report_another_answer_over_an_operators)
{
    Store *store = store_with_request(arena);
    assert_ok(answer(store, arena, OPERATOR("first"), false, error));
    report_answer(store, arena, RULING(APPROVED), "second");

    assert_int_equal(listed_answer(store, arena)->ruling, RULING(REFUSED));
    assert_text(listed_answer(store, arena)->answered_by, "first");
    assert_fault(answer(store, arena, OPERATOR("second"), true, error), FAULT_FAILED_PRECONDITION,
                 "first has already refused");
}

TEST(an_answer_that_came_after_the_host_gave_up_is_replaced)
{
    const Pb__Ruling rulings[] = {RULING(TIMED_OUT), RULING(WITHDRAWN)};
    for (size_t i = 0; i < G_N_ELEMENTS(rulings); i++) {
        Store *store = store_with_request(arena);
        assert_ok(answer(store, arena, OPERATOR("late"), true, error));
        report_answer(store, arena, rulings[i], NULL);
        assert_int_equal(listed_answer(store, arena)->ruling, rulings[i]);
    }
}

TEST(an_answer_from_the_hosts_terminal_ends_the_wait)
{
    Store *store = store_with_request(arena);
    report_answer(store, arena, RULING(APPROVED), "user");
    assert_fault(answer(store, arena, OPERATOR("late"), false, error), FAULT_FAILED_PRECONDITION,
                 "user has already approved");
}

TEST(deleting_a_task_deletes_its_approvals)
{
    Store *store = store_with_request(arena);
    report_answer(store, arena, RULING(REFUSED), "user");
    const char *count = "SELECT (SELECT count(*) FROM approval)"
                        " + (SELECT count(*) FROM approval_request)"
                        " + (SELECT count(*) FROM approval_answer)";
    assert_int_equal(fixture_number(store, count), 3);
    assert_ok(store_delete_task(store, VIEWER_SERVICE, "t", error));
    assert_int_equal(fixture_number(store, count), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_cannot_report_another_answer_over_an_operators),
        cmocka_unit_test(an_answer_that_came_after_the_host_gave_up_is_replaced),
        cmocka_unit_test(an_answer_from_the_hosts_terminal_ends_the_wait),
        cmocka_unit_test(deleting_a_task_deletes_its_approvals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
