/* `do` steps, their recordings, and repairs. */
#include "flow_fixture.h"

#define SCREEN(...) memory_screen(arena, __VA_ARGS__, NULL)
#define ACTIONS(flow) memory_driver_actions((flow)->task->phone)

#define ORDER "steps:\n- do: Send the order\n- check: {shows: Order sent, timeout: 0}"
#define RECORDING "suite.skills/case--send-the-order.android.yaml"

static const NewRecording *only_recording(const FlowFixture *flow)
{
    assert_int_equal(flow->recordings.unsaved->len, 1);
    return flow->recordings.unsaved->pdata[0];
}

static FlowFixture *learn_order(Arena *arena)
{
    FlowFixture *flow = flow_fixture_new(arena, ORDER);
    SCRIPT(flow->task, TAP(2), TAP(2), FINISH);
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(only_recording(flow)->name, RECORDING);
    flow_fixture_start_again(flow);
    return flow;
}

static void allow_healing(FlowFixture *flow)
{
    flow->heals = true;
    flow->task->context.model.planner = &flow->task->planner;
}

TEST(a_sentence_is_learned_once_and_then_needs_no_model)
{
    FlowFixture *flow = learn_order(arena);
    assert_ok(flow_fixture_check(flow, error));
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(task_fixture_steps(flow->task),
                "flow do, skill tap, skill tap, skill finish, flow check, flow finish");
    assert_text(flow_fixture_places(flow), "do suite.yaml:2, tap suite.yaml:2, tap suite.yaml:2, "
                                           "finish suite.yaml:2, check suite.yaml:3, "
                                           "finish suite.yaml:1");
    assert_true(flow->task->world->ending->verified);
    assert_int_equal(flow->recordings.unsaved->len, 0);
}

TEST(each_platform_needs_a_recording_of_its_own)
{
    FlowFixture *flow = learn_order(arena);
    flow->task->context.resources.device_settings.capabilities =
        check_json(arena, "{'platformName': 'iOS'}");
    assert_fault(flow_fixture_check(flow, error), FAULT_FAILED_PRECONDITION,
                 "line 2: this sentence has no recording for ios yet");
}

TEST(a_goals_skill_that_names_no_platform_serves_them_all)
{
    FlowFixture *flow = flow_fixture_new(arena, "cases: [goal: Go on]");
    flow_fixture_put(flow, "suite.skills/go-on.ios.yaml",
                     "{goal: Go on, steps: [{tool: tap, target: Next}]}");
    flow->task->context.model.planner = NULL;
    assert_ok(flow_fixture_check(flow, error));
    assert_text(flow_fixture_run(flow), "succeeded");
}

TEST(a_lesson_is_kept_when_a_later_check_is_mistyped)
{
    FlowFixture *flow = flow_fixture_new(
        arena, "steps: [do: Send the order, check: {shows: Order snet, timeout: 0}]");
    SCRIPT(flow->task, TAP(2), TAP(2), FINISH);
    assert_text(flow_fixture_run(flow), "failed");
    flow_fixture_start_again(flow);
    flow_fixture_put(flow, "suite.yaml", ORDER);
    assert_text(flow_fixture_run(flow), "succeeded");
}

TEST(the_models_word_after_the_last_check_verifies_nothing)
{
    FlowFixture *flow =
        flow_fixture_new(arena, "steps: [check: {shows: Cart}, do: Send the order]");
    SCRIPT(flow->task, TAP(2), TAP(2), FINISH);
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_false(flow->task->world->ending->verified);
}

TEST(a_sentence_that_the_model_gives_up_or_overruns_fails_and_teaches_nothing)
{
    FlowFixture *flow = flow_fixture_new(arena, ORDER);
    SCRIPT(flow->task, TAP(2), "finish {'success': false, 'summary': 'No way'}");
    assert_text(flow_fixture_run(flow), "failed");
    assert_contains(flow_fixture_summary(flow), "line 2: the model could not do it: No way");
    assert_int_equal(flow->recordings.unsaved->len, 0);

    flow = flow_fixture_new(arena, ORDER);
    flow->task->spec.limits.steps = 1;
    SCRIPT(flow->task, TAP(2), TAP(2), FINISH);
    assert_text(flow_fixture_run(flow), "failed");
    assert_contains(flow_fixture_summary(flow), "--max-steps is 1");
}

TEST(a_model_that_cannot_be_reached_is_an_error_and_the_teardown_runs)
{
    FlowFixture *flow = flow_fixture_new(arena, ORDER "\nteardown: [press_key: back]");
    assert_text(flow_fixture_run(flow), "error");
    assert_text(ACTIONS(flow), "key back");
}

TEST(a_question_without_a_model_is_an_error)
{
    FlowFixture *flow =
        flow_fixture_new(arena, "steps: [{if: {shows: Cart}, then: [check: {ask: Is it empty}]}]");
    flow->task->context.model.planner = NULL;
    assert_text(flow_fixture_run(flow), "error");
}

TEST(a_recording_that_stops_fails_unless_it_may_be_healed)
{
    FlowFixture *flow = learn_order(arena);
    flow->task->context.model.planner = &flow->task->planner;
    flow->task->phone->source = SCREEN("Cart", "Continue");
    assert_text(flow_fixture_run(flow), "failed");
    assert_contains(flow_fixture_summary(flow), "--heal");
    assert_int_equal(flow->task->prompts->len, 0);

    flow_fixture_start_again(flow);
    allow_healing(flow);
    flow->task->phone->source = SCREEN("Cart", "Continue");
    SCRIPT(flow->task, TAP(2));
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_true(flow->report.is_healed);
    const GPtrArray *changes = recordings_list_changes(arena, only_recording(flow));
    assert_int_equal(changes->len, 2);
    assert_contains(changes->pdata[0], "- ");
    assert_contains(changes->pdata[0], "label: Next");
    assert_contains(changes->pdata[1], "label: Continue");
}

TEST(healing_never_replaces_an_exact_step_or_a_check)
{
    FlowFixture *flow = flow_fixture_new(arena, "steps: [tap: {label: Continue, timeout: 0}]");
    allow_healing(flow);
    SCRIPT(flow->task, TAP(2), FINISH);
    assert_text(flow_fixture_run(flow), "failed");
    assert_int_equal(flow->task->prompts->len, 0);
}

#define SAVE(signs)                                                               \
    "# Ours\ngoal: Save the order\nsteps: [{tool: tap, target: Save" signs "}]\n" \
    "finally: [{shows: Total 40, timeout: 1}]"

TEST(healing_repairs_the_tap_and_keeps_a_final_check_that_fails)
{
    const char *const suites[][2] = {
        {"cases: [skill: save.yaml]", "save.yaml"},
        {"{teardown: [screenshot], cases: [skill: save.yaml]}", "save.yaml"},
        {"cases: [goal: Save the order]", "suite.skills/save-the-order.android.yaml"},
        {"steps: [do: Save the order]", "suite.skills/case--save-the-order.android.yaml"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(suites); i++) {
        FlowFixture *flow = flow_fixture_new(arena, suites[i][0]);
        flow_fixture_put(flow, suites[i][1], SAVE(", signs: {shows: Saved}"));
        allow_healing(flow);
        SCREENS(flow, SCREEN("Order", "Store"), SCREEN("Saved. Total 0"));
        SCRIPT(flow->task, TAP(2), FINISH);
        assert_text(flow_fixture_run(flow), "failed");
        assert_contains(flow_fixture_summary(flow), "Total 40");
        assert_text(only_recording(flow)->name, arena_printf(arena, "%s.repaired", suites[i][1]));
        assert_contains(only_recording(flow)->text, "label: Store");
        assert_contains(only_recording(flow)->text, "shows: Total 40");
    }
}

TEST(an_interruption_within_a_sentence_is_no_part_of_its_recording)
{
    FlowFixture *flow = learn_order(arena);
    flow_fixture_put(flow, "suite.yaml",
                     ORDER "\ninterruptions: [{when: {shows: Rate us}, steps: [tap: Later]}]");
    SCREENS(flow, SCREEN("Cart", "Next"), SCREEN("Rate us", "Later"), SCREEN("Review", "Send"),
            SCREEN("Order sent"));
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(ACTIONS(flow), "tap Next; tap Later; tap Send");
}

TEST(a_recording_takes_other_values_for_its_variables)
{
    FlowFixture *flow =
        flow_fixture_new(arena, "{variables: {item: Tea}, steps: [do: 'Open \"{{item}}\"']}");
    SCREENS(flow, SCREEN("Shop", "Tea", "Milk"), SCREEN("Details"));
    SCRIPT(flow->task, TAP(2), FINISH);
    assert_text(flow_fixture_run(flow), "succeeded");

    flow_fixture_start_again(flow);
    flow->overrides = check_json(arena, "{'item': 'Milk'}");
    SCREENS(flow, SCREEN("Shop", "Tea", "Milk"), SCREEN("Details"));
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(ACTIONS(flow), "tap Milk");
}

/* Nothing then shows that the model's tap was the skill's. */
TEST(healing_saves_nothing_if_the_only_check_fails)
{
    FlowFixture *flow = flow_fixture_new(arena, "cases: [skill: save.yaml]");
    flow_fixture_put(flow, "save.yaml", SAVE(""));
    allow_healing(flow);
    SCREENS(flow, SCREEN("Order", "Store"), SCREEN("Saved. Total 0"));
    SCRIPT(flow->task, TAP(2), FINISH);
    assert_text(flow_fixture_run(flow), "failed");
    assert_text(ACTIONS(flow), "tap Store");
    assert_int_equal(flow->recordings.unsaved->len, 0);
}

static const char *run_with_final_checks(Arena *arena, const char *checks, const char *button,
                                         const char *result)
{
    FlowFixture *flow = flow_fixture_new(arena, "steps: [do: Save the order]");
    flow_fixture_put(flow, "suite.skills/case--save-the-order.android.yaml",
                     arena_printf(arena,
                                  "goal: Save the order\nsteps: [{tool: tap, target: Save}, "
                                  "{tool: tap, target: Close}]\nfinally: [%s]",
                                  checks));
    allow_healing(flow);
    SCREENS(flow, SCREEN("Order", "Save"), SCREEN("Saved", button), result);
    SCRIPT(flow->task, FINISH);
    return flow_fixture_run(flow);
}

TEST(a_check_that_was_written_into_a_recording_is_applied_in_full)
{
    const char *empty = memory_screen_of(arena, ""), *list = SCREEN("Orders");
    assert_text(run_with_final_checks(arena, "hides: Error", "Close", list), "succeeded");
    assert_text(run_with_final_checks(arena, "hides: Error", "Close", empty), "failed");

    /* The model finishes these. There is nobody to answer the question. */
    assert_text(run_with_final_checks(arena, "absent: Error", "Other", list), "succeeded");
    assert_text(run_with_final_checks(arena, "ask: Is it saved", "Other", list), "error");
}

static void show_error_after_models_finish(MemoryDriver *phone)
{
    const TaskFixture *task = phone->context;
    const WorldEvent *last = world_last_event(task->world);
    if (last && g_str_equal(last->action, "finish"))
        phone->source = memory_screen(phone->arena, "Payment failed", NULL);
}

TEST(a_check_sees_what_appeared_while_the_model_thought)
{
    FlowFixture *flow = flow_fixture_new(
        arena, "steps: [do: Send the order, check: {hides: Payment failed, timeout: 0}]");
    SCRIPT(flow->task, TAP(2), TAP(2), FINISH);
    flow->task->phone->context = flow->task;
    flow->task->phone->on_read = show_error_after_models_finish;
    assert_text(flow_fixture_run(flow), "failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sentence_is_learned_once_and_then_needs_no_model),
        cmocka_unit_test(each_platform_needs_a_recording_of_its_own),
        cmocka_unit_test(a_goals_skill_that_names_no_platform_serves_them_all),
        cmocka_unit_test(a_lesson_is_kept_when_a_later_check_is_mistyped),
        cmocka_unit_test(the_models_word_after_the_last_check_verifies_nothing),
        cmocka_unit_test(a_sentence_that_the_model_gives_up_or_overruns_fails_and_teaches_nothing),
        cmocka_unit_test(a_model_that_cannot_be_reached_is_an_error_and_the_teardown_runs),
        cmocka_unit_test(a_question_without_a_model_is_an_error),
        cmocka_unit_test(a_recording_that_stops_fails_unless_it_may_be_healed),
        cmocka_unit_test(healing_never_replaces_an_exact_step_or_a_check),
        cmocka_unit_test(healing_repairs_the_tap_and_keeps_a_final_check_that_fails),
        cmocka_unit_test(an_interruption_within_a_sentence_is_no_part_of_its_recording),
        cmocka_unit_test(a_recording_takes_other_values_for_its_variables),
        cmocka_unit_test(healing_saves_nothing_if_the_only_check_fails),
        cmocka_unit_test(a_check_that_was_written_into_a_recording_is_applied_in_full),
        cmocka_unit_test(a_check_sees_what_appeared_while_the_model_thought),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
