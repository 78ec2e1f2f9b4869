/* Flows of exact steps, on the in-memory driver. */
#include "flow_fixture.h"
#include "language/variables.h"
#include "secrets/secrets.h"

#define SCREEN(...) memory_screen(arena, __VA_ARGS__, NULL)
#define ACTIONS(flow) memory_driver_actions((flow)->task->phone)

TEST(every_step_is_in_the_history_with_its_file_and_line)
{
    FlowFixture *flow =
        flow_fixture_new(arena, "setup:\n"
                                "- run: {file: parts/go.yaml, set: {button: Next}}\n"
                                "cases:\n"
                                "- steps:\n"
                                "  - check: {shows: Review}\n"
                                "  - tap: Send\n"
                                "  - check: [shows: Order sent, hides: Review]\n"
                                "  - screenshot: end");
    flow_fixture_put(flow, "parts/go.yaml", "steps:\n- tap: '{{button}}'");
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(flow_fixture_places(flow),
                "run suite.yaml:2, tap parts/go.yaml:2, check suite.yaml:5, tap suite.yaml:6, "
                "check suite.yaml:7, screenshot suite.yaml:8, finish suite.yaml:4");
    assert_text(ACTIONS(flow), "tap Next; tap Send");
    assert_true(flow->task->world->ending->verified);
    assert_int_equal(flow->task->prompts->len, 0);
}

TEST(only_a_check_among_the_cases_own_steps_verifies_it)
{
    FlowFixture *flow =
        flow_fixture_new(arena, "{setup: [check: {shows: Cart}], steps: [tap: Next]}");
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_false(flow->task->world->ending->verified);
}

TEST(the_first_failure_ends_the_case_and_each_teardown_still_runs)
{
    FlowFixture *flow = flow_fixture_new(arena, "teardown: [tap: Sign out]\n"
                                                "cases:\n"
                                                "- teardown: [tap: {label: Undo, timeout: 0}]\n"
                                                "  steps:\n"
                                                "  - tap: {label: Sned, timeout: 0}\n"
                                                "  - tap: Send");
    SCREENS(flow, SCREEN("Review", "Send", "Sign out"), SCREEN("Goodbye"));
    assert_text(flow_fixture_run(flow), "failed");
    assert_text(ACTIONS(flow), "tap Sign out");
    assert_contains(flow_fixture_summary(flow), "suite.yaml, line 5: ");
    assert_contains(flow_fixture_summary(flow), "\"Sned\"");
    assert_contains(flow_fixture_summary(flow), "\"Send\"");
    assert_int_equal(flow->report.failed_step, 1);
    assert_contains(flow->report.screen, "Review");
}

TEST(a_teardown_that_fails_fails_the_case)
{
    FlowFixture *flow =
        flow_fixture_new(arena, "steps: [tap: Next]\nteardown: [check: {shows: Cart, timeout: 0}]");
    assert_text(flow_fixture_run(flow), "failed");
    assert_contains(flow_fixture_summary(flow), "line 2, in the teardown: a check failed");
}

TEST(an_action_that_may_not_have_arrived_fails_and_is_not_repeated)
{
    FlowFixture *flow = flow_fixture_new(arena, "steps: [tap: {label: Next, optional: true}]");
    flow->task->phone->action_fault = FAULT_UNKNOWN;
    assert_text(flow_fixture_run(flow), "failed");
    assert_text(ACTIONS(flow), "tap Next");
}

TEST(an_optional_step_is_left_out_for_no_match_but_not_for_several)
{
    const char *text = "steps: [tap: {label: Close, optional: true, timeout: 0}, tap: Next]";
    FlowFixture *flow = flow_fixture_new(arena, text);
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(ACTIONS(flow), "tap Next");

    flow = flow_fixture_new(arena, text);
    SCREENS(flow, SCREEN("Cart", "Close", "Next", "Close"));
    assert_text(flow_fixture_run(flow), "failed");
    assert_text(ACTIONS(flow), "");
}

TEST(conditions_and_loops_choose_the_steps)
{
    FlowFixture *flow = flow_fixture_new(
        arena, "steps:\n"
               "- {if: {shows: Welcome}, then: [tap: Skip], else: [tap: Start]}\n"
               "- {if: {platform: [ios, web]}, then: [tap: Other], else: [press_key: back]}\n"
               "- {repeat: 2, steps: [tap: Add]}\n"
               "- {repeat: {while: {shows: Remove}}, steps: [tap: Remove]}");
    const char *list = SCREEN("List", "Add", "Remove");
    SCREENS(flow, SCREEN("Home", "Start"), list, list, list, list, list, list, SCREEN("Empty"));
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(ACTIONS(flow),
                "tap Start; key back; tap Add; tap Add; tap Remove; tap Remove; tap Remove");
}

TEST(a_loop_whose_condition_still_holds_at_its_bound_fails)
{
    FlowFixture *flow = flow_fixture_new(
        arena, "steps: [{repeat: {while: {shows: More}, max: 2}, steps: [tap: More]}]");
    SCREENS(flow, SCREEN("Feed", "More"));
    assert_text(flow_fixture_run(flow), "failed");
    assert_text(ACTIONS(flow), "tap More; tap More");
    assert_contains(flow_fixture_summary(flow), "still holds after 2 rounds");
}

#define RATE "interruptions: [{when: {shows: Rate this app}, steps: [tap: Not now]}]\n"

TEST(an_interruption_is_handled_and_the_step_is_tried_again)
{
    FlowFixture *flow = flow_fixture_new(arena, RATE "steps: [tap: Next]");
    SCREENS(flow, SCREEN("Rate this app", "Not now"), SCREEN("Cart", "Next"));
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(ACTIONS(flow), "tap Not now; tap Next");
}

TEST(a_text_is_not_gone_because_an_interruption_covers_it)
{
    FlowFixture *flow = flow_fixture_new(arena, RATE "steps: [check: {hides: Milk, timeout: 0}]");
    SCREENS(flow, SCREEN("Rate this app", "Not now"), SCREEN("Milk"));
    assert_text(flow_fixture_run(flow), "failed");
}

TEST(an_interruption_that_keeps_coming_back_fails_the_step)
{
    const char *const steps[] = {"tap: {label: Next, timeout: 0}", "check: {hides: Milk}"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        FlowFixture *flow =
            flow_fixture_new(arena, arena_printf(arena, RATE "steps: [%s]", steps[i]));
        SCREENS(flow, SCREEN("Rate this app", "Not now"));
        assert_text(flow_fixture_run(flow), "failed");
        assert_text(ACTIONS(flow), "tap Not now; tap Not now; tap Not now");
    }
}

TEST(a_value_that_was_read_is_used_by_later_steps)
{
    FlowFixture *flow = flow_fixture_new(arena, "steps:\n"
                                                "- read: Invoice {{number}} was added\n"
                                                "- tap: Open {{number}}\n"
                                                "- open_url: app://invoices/{{number}}");
    SCREENS(flow, SCREEN("Invoice A/7 was added", "Open A/6", "Open A/7"));
    assert_text(flow_fixture_run(flow), "succeeded");
    assert_text(ACTIONS(flow), "tap Open A/7; open url app://invoices/A%2F7");
}

TEST(a_read_passes_over_a_full_stop_and_the_bar_between_cells)
{
    const char *const reads[][2] = {{"Ticket {{x}} was added", "Ticket A17 was added."},
                                    {"Ticket {{x}} | open", "Ticket | A17 | open"}};
    for (size_t i = 0; i < G_N_ELEMENTS(reads); i++) {
        FlowFixture *flow = flow_fixture_new(
            arena, arena_printf(arena, "steps:\n- read: %s\n- open_url: a://b/{{x}}", reads[i][0]));
        SCREENS(flow, SCREEN(reads[i][1]));
        assert_text(flow_fixture_run(flow), "succeeded");
        assert_text(ACTIONS(flow), "open url a://b/A17");
    }
}

TEST(a_read_needs_exactly_one_text)
{
    FlowFixture *flow =
        flow_fixture_new(arena, "steps: [read: {pattern: 'Open {{n}}', timeout: 0}]");
    SCREENS(flow, SCREEN("List", "Open 6", "Open 7"));
    assert_text(flow_fixture_run(flow), "failed");
    assert_contains(flow_fixture_summary(flow), "\"Open 6\", \"Open 7\"; add a target");
}

TEST(a_text_from_a_screen_is_no_wildcard_and_no_pattern)
{
    const char *const steps[] = {"tap: {label: '{{x}}', timeout: 0}",
                                 "check: {matches: '^{{x}}$', timeout: 0}",
                                 "read: {pattern: '{{x}} {{y}}', timeout: 0}"};
    const char *const texts[] = {"Code D*", "Code D.*", "Code {{*}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        FlowFixture *flow = flow_fixture_new(
            arena, arena_printf(arena, "steps:\n- read: 'Code {{x}}'\n- %s", steps[i]));
        SCREENS(flow, SCREEN(texts[i], "Delete all"));
        assert_text(flow_fixture_run(flow), "failed");
        assert_contains(flow_fixture_summary(flow), "line 3");
        assert_text(ACTIONS(flow), "");
    }
}

static void show_typed_text(MemoryDriver *phone, const char *action)
{
    const char *typed = g_str_has_prefix(action, "type ") ? action + strlen("type ") : "";
    phone->source = memory_screen_of(
        phone->arena,
        arena_printf(phone->arena,
                     "<node text='Code {{secret:PIN}}' bounds='[0,0][1000,100]'/>"
                     "<android.widget.EditText resource-id='note' text='%s' enabled='true' "
                     "clickable='true' focused='true' bounds='[0,500][1000,600]'/>",
                     typed));
}

static const char *type_after_reading(Arena *arena, const char *step)
{
    FlowFixture *flow =
        flow_fixture_new(arena, arena_printf(arena, "steps:\n- read: 'Code {{x}}'\n- %s", step));
    flow_fixture_put(flow, "type.yaml", "- type_text: {test_id: note, text: '{{y}}'}");
    char *environment[] = {arena_strdup(arena, "WHYTAP_SECRET_PIN=918273"), NULL};
    flow->task->context.resources.device_settings.secrets = secrets_load(arena, environment, NULL);
    flow->task->spec.goal = "Sign in with {{secret:PIN}}";
    flow->task->phone->on_action = show_typed_text;
    g_ptr_array_set_size(flow->task->phone->next_sources, 0);
    show_typed_text(flow->task->phone, "");
    flow_fixture_run(flow);
    assert_int_equal(flow->task->prompts->len, 0);
    return ACTIONS(flow);
}

TEST(a_text_from_a_screen_does_not_become_a_secret)
{
    assert_contains(type_after_reading(arena, "type_text: {test_id: note, text: '{{secret:PIN}}'}"),
                    "type 918273");
    assert_contains(type_after_reading(arena, "type_text: {test_id: note, text: '{{x}}'}"),
                    "type {{secret:PIN}}");
    assert_contains(type_after_reading(arena, "run: {file: type.yaml, set: {y: '{{x}}'}}"),
                    "type {{secret:PIN}}");
    assert_text(
        type_after_reading(arena, "type_text: {test_id: note, text: '{{x}} {{secret:PIN}}'}"), "");
    assert_text(type_after_reading(arena, "do: Type {{x}}"), "");
}

TEST(built_in_values_are_the_same_within_an_attempt_and_new_in_the_next)
{
    const char *text = "variables: {name: 'n-{{unique}}'}\n"
                       "steps: [open_url: 'a://b/{{name}}', open_url: 'a://b/n-{{unique}}']";
    FlowFixture *first = flow_fixture_new(arena, text), *second = flow_fixture_new(arena, text);
    assert_text(flow_fixture_run(first), "succeeded");
    assert_text(flow_fixture_run(second), "succeeded");
    const GPtrArray *actions = first->task->phone->actions;
    assert_text(actions->pdata[0], actions->pdata[1]);
    assert_string_not_equal(ACTIONS(first), ACTIONS(second));

    const YamlNode *node = yaml_parse(arena, "'{{today-1}} {{today}} {{today + 60}}'", error);
    variables_rename_dates(arena, node);
    const VariableScope *scope =
        variables_new_scope(arena, NULL, variables_sample_built_ins(arena));
    assert_text(variables_fill(arena, scope, node->text), "1999-12-31 2000-01-01 2000-03-01");
}

TEST(the_limit_on_steps_is_for_the_model_alone)
{
    FlowFixture *flow = flow_fixture_new(arena, "steps: [tap: Next, tap: Send]");
    flow->task->spec.limits.steps = 1;
    assert_text(flow_fixture_run(flow), "succeeded");
}

TEST(a_condition_that_the_screen_cannot_settle_fails_and_takes_no_branch)
{
    const char *const steps[] = {"{if: {absent: Milk}, then: [tap: Add], else: [press_key: back]}",
                                 "{if: {hides: Milk}, then: [check: {shows: Empty}]}",
                                 "{repeat: {while: {hides: Milk}}, steps: [tap: Add]}"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const char *text = arena_printf(arena, "steps: [%s]", steps[i]);
        FlowFixture *flow = flow_fixture_new(arena, text);
        SCREENS(flow, memory_screen_of(arena, ""));
        assert_text(flow_fixture_run(flow), "failed");
        assert_contains(flow_fixture_summary(flow), "cannot tell whether the condition holds");
        assert_text(ACTIONS(flow), "");

        flow = flow_fixture_new(arena, text);
        SCREENS(flow, SCREEN("Milk"));
        assert_text(flow_fixture_run(flow), "succeeded");
    }
}

static FlowFixture *crash_at_first_action(Arena *arena, const char *text)
{
    FlowFixture *flow = flow_fixture_new(arena, text);
    GString *home = g_string_append(arena_string(arena), SCREEN("Wallpaper"));
    g_string_replace(home, MEMORY_APP, "com.android.launcher", 0);
    SCREENS(flow, SCREEN("Cart", "Pay"), home->str);
    flow->task->phone->app_state = APP_STOPPED;
    return flow;
}

TEST(a_case_whose_app_has_crashed_fails_unless_a_check_expects_what_shows)
{
    FlowFixture *flow =
        crash_at_first_action(arena, "steps:\n"
                                     "- check: {shows: Cart}\n"
                                     "- tap: Pay\n"
                                     "- {if: {shows: Receipt}, then: [check: {shows: Paid}]}\n"
                                     "teardown: [press_key: home]");
    assert_text(flow_fixture_run(flow), "failed");
    assert_contains(flow_fixture_summary(flow), "line 3: " MEMORY_APP);
    assert_int_equal(flow->report.failed_step, 2);
    assert_text(ACTIONS(flow), "tap Pay; key home");

    flow = crash_at_first_action(arena, "steps: [tap: Pay]");
    assert_text(flow_fixture_run(flow), "failed");

    flow = crash_at_first_action(arena, "steps: [tap: Pay, check: {shows: Wallpaper}]");
    assert_text(flow_fixture_run(flow), "succeeded");
}

TEST(an_optional_step_that_was_not_approved_fails)
{
    FlowFixture *flow = flow_fixture_new(arena, "steps: [press_key: {key: enter, optional: true}]");
    flow->task->spec.confirm = "press_key";
    assert_text(flow_fixture_run(flow), "failed");
    assert_text(ACTIONS(flow), "");
}

TEST(an_empty_variable_does_not_make_a_check_hold)
{
    const char *const checks[] = {"matches", "shows"};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        FlowFixture *flow = flow_fixture_new(
            arena,
            arena_printf(arena, "{variables: {id: ''}, steps: [check: {%s: '{{id}}', timeout: 0}]}",
                         checks[i]));
        assert_text(flow_fixture_run(flow), "failed");
    }
}

TEST(until_cannot_end_a_flow_before_its_checks)
{
    FlowFixture *flow = flow_fixture_new(arena, "steps: [check: {shows: Paid}]");
    flow->task->spec.until = task_fixture_checks(flow->task, "shows: Cart");
    assert_fault(flow_fixture_check(flow, error), FAULT_INVALID_ARGUMENT, "until");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_is_in_the_history_with_its_file_and_line),
        cmocka_unit_test(only_a_check_among_the_cases_own_steps_verifies_it),
        cmocka_unit_test(the_first_failure_ends_the_case_and_each_teardown_still_runs),
        cmocka_unit_test(a_teardown_that_fails_fails_the_case),
        cmocka_unit_test(an_action_that_may_not_have_arrived_fails_and_is_not_repeated),
        cmocka_unit_test(an_optional_step_is_left_out_for_no_match_but_not_for_several),
        cmocka_unit_test(conditions_and_loops_choose_the_steps),
        cmocka_unit_test(a_loop_whose_condition_still_holds_at_its_bound_fails),
        cmocka_unit_test(an_interruption_is_handled_and_the_step_is_tried_again),
        cmocka_unit_test(a_text_is_not_gone_because_an_interruption_covers_it),
        cmocka_unit_test(an_interruption_that_keeps_coming_back_fails_the_step),
        cmocka_unit_test(a_value_that_was_read_is_used_by_later_steps),
        cmocka_unit_test(a_read_passes_over_a_full_stop_and_the_bar_between_cells),
        cmocka_unit_test(a_read_needs_exactly_one_text),
        cmocka_unit_test(a_text_from_a_screen_is_no_wildcard_and_no_pattern),
        cmocka_unit_test(a_text_from_a_screen_does_not_become_a_secret),
        cmocka_unit_test(built_in_values_are_the_same_within_an_attempt_and_new_in_the_next),
        cmocka_unit_test(the_limit_on_steps_is_for_the_model_alone),
        cmocka_unit_test(a_condition_that_the_screen_cannot_settle_fails_and_takes_no_branch),
        cmocka_unit_test(a_case_whose_app_has_crashed_fails_unless_a_check_expects_what_shows),
        cmocka_unit_test(an_optional_step_that_was_not_approved_fails),
        cmocka_unit_test(an_empty_variable_does_not_make_a_check_hold),
        cmocka_unit_test(until_cannot_end_a_flow_before_its_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
