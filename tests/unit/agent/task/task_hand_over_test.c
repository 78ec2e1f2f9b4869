/* Replaying a skill, and handing over from it to the model. */
#include "task_fixture.h"

#define SKILL(second_button)        \
    "goal: Send the order\n"        \
    "steps:\n"                      \
    "- {tool: tap, target: Next}\n" \
    "- {tool: tap, target: " second_button ", purpose: Hand it in}\n"

TEST(a_skill_that_fits_needs_no_model)
{
    TaskFixture *task = task_fixture_new(arena);
    task_fixture_replay(task, SKILL("Send"));
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next; tap Send");
    assert_text(task_fixture_steps(task), "skill tap, skill tap, skill finish");
    assert_text(task_fixture_status(task), "succeeded");
    assert_int_equal(task->prompts->len, 0);
    assert_int_equal(task->saved_skills->len, 0);
}

TEST(the_limit_on_steps_does_not_count_a_skills)
{
    TaskFixture *task = task_fixture_new(arena);
    task->spec.limits.steps = 1;
    task_fixture_replay(task, SKILL("Send"));
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "succeeded");
}

TEST(a_missing_target_hands_over_to_the_model_which_is_told_why_once)
{
    TaskFixture *task = task_fixture_new(arena);
    task_fixture_replay(task, SKILL("Submit"));
    SCRIPT(task, TAP(2), FINISH, FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next; tap Send");
    assert_contains(task_fixture_steps(task), "skill tap, model tap");
    assert_text(task_fixture_status(task), "succeeded");
    assert_contains(task->prompts->pdata[0], "Hand it in");
    assert_int_equal(task->saved_skills->len, 1);
}

TEST(with_no_model_or_with_repair_forbidden_the_task_fails_and_says_why)
{
    for (int has_model = 0; has_model < 2; has_model++) {
        TaskFixture *task = task_fixture_new(arena);
        task_fixture_replay(task, SKILL("Submit"));
        task->context.skills.forbids_repair = has_model;
        task->context.model.planner = has_model ? &task->planner : NULL;
        SCRIPT(task, TAP(2), FINISH);
        assert_ok(task_fixture_run(task, error));
        assert_text(memory_driver_actions(task->phone), "tap Next");
        assert_text(task_fixture_status(task), "failed");
        assert_contains(task->world->ending->summary, "Submit");
        assert_int_equal(task->prompts->len, 0);
    }
}

TEST(a_skills_action_whose_reply_is_lost_is_not_repeated)
{
    TaskFixture *task = task_fixture_new(arena);
    task_fixture_replay(task, SKILL("Send"));
    task->context.model.planner = NULL;
    task->phone->action_fault = FAULT_UNKNOWN;
    assert_ok(task_fixture_run(task, error));
    assert_text(memory_driver_actions(task->phone), "tap Next");
    assert_text(task_fixture_status(task), "failed");
}

TEST(a_skill_files_final_checks_hold_for_the_model_that_takes_over)
{
    TaskFixture *task = task_fixture_new(arena);
    task_fixture_replay(task, SKILL("Submit") "finally: [shows: Total 40]\n");
    SCRIPT(task, TAP(2), FINISH, FINISH);
    assert_ok(task_fixture_run(task, error));
    assert_text(task_fixture_status(task), "failed");
    assert_contains(task->world->ending->summary, "Total 40");
}

TEST(a_task_with_neither_a_skill_nor_a_model_is_refused)
{
    TaskFixture *task = task_fixture_new(arena);
    task->context.model.planner = NULL;
    assert_fault(task_fixture_run(task, error), FAULT_INVALID_ARGUMENT, "no model is set");
    assert_text(task_fixture_status(task), "error");
}

TEST(an_answer_that_only_a_model_can_read_is_an_error_without_one)
{
    TaskFixture *task = task_fixture_new(arena);
    task->context.model.planner = NULL;
    task_fixture_replay(task, SKILL("Send") "answer: model\n");
    assert_fault(task_fixture_run(task, error), FAULT_INVALID_ARGUMENT, "no model to read");
    assert_text(memory_driver_actions(task->phone), "");
}

/* The screen changes at once, and again long after the usual wait has ended. */
static void pay_slowly(MemoryDriver *phone)
{
    gint64 *paid_at = phone->context;
    if (phone->actions->len == 0)
        return;
    if (*paid_at == 0)
        *paid_at = g_get_monotonic_time() + G_TIME_SPAN_SECOND * 3 / 2;
    const gint64 left = *paid_at - g_get_monotonic_time();
    if (left < G_TIME_SPAN_SECOND)
        phone->source = memory_screen(phone->arena, left > 0 ? "Paying" : "Done", NULL);
}

TEST(a_steps_signs_wait_for_their_timeout_or_for_the_seconds_of_a_wait)
{
    const char *const steps[] = {
        "{tool: tap, target: Next, signs: {shows: Done, timeout: 60}}",
        "{tool: tap, target: Next}, {tool: wait, arguments: {seconds: 30}, signs: {shows: Done}}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        TaskFixture *task = task_fixture_new(arena);
        task->context.model.planner = NULL;
        task->phone->context = &(gint64){0};
        task->phone->on_read = pay_slowly;
        task_fixture_replay(task, arena_printf(arena, "{goal: Pay, steps: [%s]}", steps[i]));
        assert_ok(task_fixture_run(task, error));
        assert_text(task_fixture_status(task), "succeeded");
    }
}

TEST(a_steps_sign_with_a_timeout_can_still_fail)
{
    TaskFixture *task = task_fixture_new(arena);
    task->context.model.planner = NULL;
    task_fixture_replay(
        task, "{goal: Pay, steps: {tool: tap, target: Next, signs: {shows: Done, timeout: 1}}}");
    assert_ok(task_fixture_run(task, error));
    assert_contains(task->world->ending->summary, "does not show \"Done\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skill_that_fits_needs_no_model),
        cmocka_unit_test(the_limit_on_steps_does_not_count_a_skills),
        cmocka_unit_test(a_missing_target_hands_over_to_the_model_which_is_told_why_once),
        cmocka_unit_test(with_no_model_or_with_repair_forbidden_the_task_fails_and_says_why),
        cmocka_unit_test(a_skills_action_whose_reply_is_lost_is_not_repeated),
        cmocka_unit_test(a_skill_files_final_checks_hold_for_the_model_that_takes_over),
        cmocka_unit_test(a_task_with_neither_a_skill_nor_a_model_is_refused),
        cmocka_unit_test(an_answer_that_only_a_model_can_read_is_an_error_without_one),
        cmocka_unit_test(a_steps_signs_wait_for_their_timeout_or_for_the_seconds_of_a_wait),
        cmocka_unit_test(a_steps_sign_with_a_timeout_can_still_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
