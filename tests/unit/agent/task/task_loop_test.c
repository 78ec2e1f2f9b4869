/* The loop's stages, and the limits that end it. */
#include "base/stop.h"
#include "runner/client_task.h"
#include "task_fixture.h"

static const Pb__StepResult *result_of(const TaskFixture *task, guint step)
{
    return ((const WorldEvent *)task->world->events->pdata[step - 1])->result;
}

TEST(a_task_takes_the_models_steps_until_it_finishes)
{
    TaskFixture *task = task_fixture_new(arena);
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next; tap Send");
    assert_text(task_fixture_steps(task), "model tap, model tap, model finish");
    assert_text(task_fixture_status(task), "succeeded");
    assert_false(task->world->ending->verified);
    assert_int_equal(task->phone->close_count, 1);
    assert_int_equal(task->saved_skills->len, 1);
}

static void note_journalled_steps(MemoryDriver *phone, const char *action G_GNUC_UNUSED)
{
    TaskFixture *task = phone->context;
    g_ptr_array_add(task->prompts, (char *)task_fixture_steps(task));
}

TEST(a_decision_is_in_the_journal_before_its_action_reaches_the_device)
{
    TaskFixture *task = task_fixture_new(arena);
    task->phone->context = task;
    task->phone->on_action = note_journalled_steps;
    SCRIPT(task, TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task->prompts->pdata[1], "model tap");
}

TEST(a_call_that_is_not_approved_is_a_failed_step_and_never_reaches_the_device)
{
    TaskFixture *task = task_fixture_new(arena);
    SCRIPT(task, TAP(9), "fly {}", FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "");
    assert_contains(result_of(task, 1)->error, "element 9 is not on the screen");
    assert_contains(task->prompts->pdata[2], "there is no tool fly");
}

TEST(an_action_whose_reply_is_lost_is_not_repeated_and_the_model_is_told)
{
    TaskFixture *task = task_fixture_new(arena);
    task->phone->action_fault = FAULT_UNKNOWN;
    SCRIPT(task, TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next");
    assert_contains(task->prompts->pdata[1], "it is unknown whether the action happened");
    assert_contains(task->prompts->pdata[1], "Review");
}

static void break_reads(MemoryDriver *phone, const char *action G_GNUC_UNUSED)
{
    phone->read_fault = FAULT_UNAVAILABLE;
}

TEST(a_step_keeps_its_result_when_the_screen_can_no_longer_be_read)
{
    TaskFixture *task = task_fixture_new(arena);
    task->phone->on_action = break_reads;
    SCRIPT(task, TAP(2), FINISH);
    assert_fault(task_fixture_run(task, error), FAULT_UNAVAILABLE, "");
    assert_true(result_of(task, 1)->success);
    assert_text(task_fixture_status(task), "error");
    assert_int_equal(task->saved_skills->len, 0);
}

TEST(a_model_that_cannot_be_reached_ends_the_task_as_an_error)
{
    TaskFixture *task = task_fixture_new(arena);
    assert_fault(task_fixture_run(task, error), FAULT_UNAVAILABLE, "no more replies");
    assert_text(task_fixture_status(task), "error");
    assert_int_equal(task->phone->close_count, 1);
}

TEST(a_note_on_an_action_is_in_every_later_prompt_and_not_in_the_skill)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.limits.steps = 5;
    SCRIPT(task, "tap {'element': 2, 'note': 'The cart has 3 items'}", TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_contains(task->prompts->pdata[2], "Your notes:\n- \"The cart has 3 items\"\n");
    assert_contains(task->prompts->pdata[2], "this one included: 3.");
    const Skill *skill = task->saved_skills->pdata[0];
    assert_lacks(skill->steps[0]->arguments_json, "note");
}

TEST(the_limit_on_steps_ends_the_task_as_failed)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.limits.steps = 1;
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next");
    assert_text(task_fixture_status(task), "failed");
    assert_contains(task->world->ending->summary, "--max-steps is 1");
}

TEST(the_limit_on_tokens_ends_the_task_as_failed)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.limits.tokens = 150;
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_steps(task), "model tap, model tap");
    assert_contains(task->world->ending->summary, "--max-tokens is 150");
}

TEST(the_limit_on_time_cuts_a_wait_short)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.limits.seconds = 1;
    SCRIPT(task, "wait {'seconds': 60}", FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
    assert_contains(task->world->ending->summary, "--max-seconds is 1");
}

TEST(a_model_that_repeats_itself_is_warned_and_then_stopped)
{
    TaskFixture *task = task_fixture_new(arena);
    SCRIPT(task, TAP(9), TAP(9), TAP(9), TAP(9), TAP(9), TAP(9), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_contains(task->prompts->pdata[2], "Warning, no progress");
    assert_contains(task->world->ending->summary, "stopped in a loop");
}

static void set_flag(MemoryDriver *phone, const char *action G_GNUC_UNUSED)
{
    *(atomic_bool *)phone->context = true;
}

TEST(a_host_that_shuts_down_lets_the_step_finish_and_takes_no_other)
{
    TaskFixture *task = task_fixture_new(arena);
    atomic_bool is_stopping = false;
    const Deadline stop = stop_when_set(&is_stopping);
    task->context.resources.stop_after_step = &stop;
    task->phone->context = &is_stopping;
    task->phone->on_action = set_flag;
    SCRIPT(task, TAP(2), TAP(2), FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_true(result_of(task, 1)->success);
    assert_text(task_fixture_steps(task), "model tap");
    assert_text(task_fixture_status(task), "cancelled");
}

TEST(a_clients_steps_go_through_the_same_loop)
{
    TaskFixture *fixture = task_fixture_new(arena);
    TaskResources *resources = &fixture->context.resources;
    g_autoptr(Device) device =
        device_open(&resources->device_settings, NULL, DEADLINE_NEVER, error);
    resources->open_device = device;
    ClientTask *task = client_task_start(&fixture->context, "By hand", error);
    assert_ok(task);
    fixture->world = world_new(arena, client_task_world(task)->task_id);

    const ClientCall tap = {"tap", check_json(arena, "{'element': 2, 'purpose': 'Review it'}"), 0};
    assert_ok(client_task_step(task, tap, error));
    assert_text(world_last_event(client_task_world(task))->purpose, "Review it");
    client_task_close(task, "it left");
    assert_text(memory_driver_actions(fixture->phone), "tap Next");
    assert_text(task_fixture_steps(fixture), "client tap");
    assert_text(task_fixture_status(fixture), "cancelled");
    assert_int_equal(fixture->phone->close_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_task_takes_the_models_steps_until_it_finishes),
        cmocka_unit_test(a_decision_is_in_the_journal_before_its_action_reaches_the_device),
        cmocka_unit_test(a_call_that_is_not_approved_is_a_failed_step_and_never_reaches_the_device),
        cmocka_unit_test(an_action_whose_reply_is_lost_is_not_repeated_and_the_model_is_told),
        cmocka_unit_test(a_step_keeps_its_result_when_the_screen_can_no_longer_be_read),
        cmocka_unit_test(a_model_that_cannot_be_reached_ends_the_task_as_an_error),
        cmocka_unit_test(a_note_on_an_action_is_in_every_later_prompt_and_not_in_the_skill),
        cmocka_unit_test(the_limit_on_steps_ends_the_task_as_failed),
        cmocka_unit_test(the_limit_on_tokens_ends_the_task_as_failed),
        cmocka_unit_test(the_limit_on_time_cuts_a_wait_short),
        cmocka_unit_test(a_model_that_repeats_itself_is_warned_and_then_stopped),
        cmocka_unit_test(a_host_that_shuts_down_lets_the_step_finish_and_takes_no_other),
        cmocka_unit_test(a_clients_steps_go_through_the_same_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
