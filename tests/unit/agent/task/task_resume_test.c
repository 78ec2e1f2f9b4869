/* Resuming a task from what the journal has of it. */
#include "message/message.h"
#include "task_fixture.h"

/* Journals the task's start and one decision, as an agent that is killed while it acts would. Then
 * replaces the fixture's spec and world with what the journal gives back. */
static void cut_off_in(TaskFixture *task, const char *tool, const char *arguments)
{
    Arena *arena = task->arena;
    const Recorder *recorder = &task->context.resources.recorder;
    Pb__TaskStarted *start = message_new(arena, &pb__task_started__descriptor);
    start->task_id = task->world->task_id;
    start->goal = task->spec.goal;
    start->history = PB__HISTORY__HISTORY_AVAILABLE;
    Pb__PlannerDecisionRecord *decision =
        message_new(arena, &pb__planner_decision_record__descriptor);
    decision->task_id = start->task_id;
    decision->step_index = 1;
    decision->tool_name = tool;
    decision->arguments_json = json_doc_dump(arena, check_json(arena, arguments));
    assert_true(recorder_write_start(recorder, task->world, start,
                                     task_spec_encode(arena, &task->spec), NULL));
    assert_true(
        recorder_write(recorder, task->world, (ProtobufCMessage *[]){&decision->base}, 1, NULL));

    Pb__TaskSpec *stored = NULL;
    task->world = recorder_load_world(arena, recorder->journal, start->task_id, NULL);
    assert_true(journal_read_spec(&stored, recorder->journal, arena, start->task_id, NULL));
    task->spec = task_spec_decode(arena, task->world, stored);
}

TEST(the_action_that_was_cut_off_is_not_sent_again)
{
    TaskFixture *task = task_fixture_new(arena);
    cut_off_in(task, "tap", "{'element': 2}");
    SCRIPT(task, "remember {'note': 'Looked'}", FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "");
    assert_contains(task->prompts->pdata[0], "unknown whether the action happened");
    assert_contains(task->prompts->pdata[0], "is now resumed");
    assert_lacks(task->prompts->pdata[1], "is now resumed");
    assert_text(task_fixture_status(task), "succeeded");
}

TEST(a_resumed_task_keeps_its_checks)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.checks = task_fixture_checks(task, "shows: Nowhere");
    cut_off_in(task, "tap", "{'element': 2}");
    SCRIPT(task, FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
    assert_contains(task->world->ending->summary, "Nowhere");
}

TEST(a_task_that_was_cut_off_after_it_finished_ends_with_no_device)
{
    TaskFixture *task = task_fixture_new(arena);
    cut_off_in(task, "finish", "{'success': true, 'summary': 'Done'}");
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "succeeded");
    assert_int_equal(task->phone->open_count, 0);
}

TEST(one_whose_checks_were_still_due_lets_the_model_return_to_their_screen)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.checks = task_fixture_checks(task, "shows: Review");
    cut_off_in(task, "finish", "{'success': true, 'summary': 'Done'}");
    SCRIPT(task, TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next");
    assert_true(task->world->ending->verified);
}

TEST(until_is_not_applied_to_the_first_screen_of_a_new_session)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.until = task_fixture_checks(task, "hides: Invoice 7");
    cut_off_in(task, "tap", "{'element': 2}");
    SCRIPT(task, "finish {'success': false, 'summary': 'This is another app'}");
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
}

TEST(a_resumed_task_keeps_its_limits_and_its_origin)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.limits = (TaskLimits){.steps = 2, .seconds = 600, .tokens = 9000};
    task->spec.origin = TASK_ORIGIN(SUITE);
    cut_off_in(task, "tap", "{'element': 2}");
    assert_int_equal(task->spec.origin, TASK_ORIGIN(SUITE));
    assert_int_equal(task->spec.limits.seconds, 600);
    assert_int_equal(task->spec.limits.tokens, 9000);
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_contains(task->world->ending->summary, "--max-steps is 2");
}

TEST(a_resume_that_cannot_open_the_device_can_be_tried_again)
{
    TaskFixture *task = task_fixture_new(arena);
    cut_off_in(task, "tap", "{'element': 2}");
    task->phone->open_fault = FAULT_UNAVAILABLE;
    assert_fault(task_fixture_run(task, error), FAULT_UNAVAILABLE, "");
    assert_text(task_fixture_status(task), NULL);

    task->phone->open_fault = 0;
    SCRIPT(task, FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "succeeded");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_action_that_was_cut_off_is_not_sent_again),
        cmocka_unit_test(a_resumed_task_keeps_its_checks),
        cmocka_unit_test(a_task_that_was_cut_off_after_it_finished_ends_with_no_device),
        cmocka_unit_test(one_whose_checks_were_still_due_lets_the_model_return_to_their_screen),
        cmocka_unit_test(until_is_not_applied_to_the_first_screen_of_a_new_session),
        cmocka_unit_test(a_resumed_task_keeps_its_limits_and_its_origin),
        cmocka_unit_test(a_resume_that_cannot_open_the_device_can_be_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
