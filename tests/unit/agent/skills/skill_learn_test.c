#include "fake_recording.h"
#include "flow/skill_file.h"

#define SETTINGS "Settings\nrow:Network | On\nrow:Display | Bright"
#define DISPLAY(state) "Display\nbutton:Back\nswitch:Dark theme+" state "\nswitch:Rotate+off"
#define TODOS "Todos\nfield:New"

TEST(arguments_purpose_and_expected_outcome_reach_the_flow_and_the_embedding_text)
{
    Recording *recording = start(arena, TODOS);
    RecordedStep *step =
        record_step(recording, "type_text", "{'element': 1, 'text': 'milk', 'submit': true}",
                    TODOS "\ncheckbox:milk+off");
    step->purpose = "Enter milk";
    step->expected_outcome = "The list has a new row";
    tap(recording, 2, TODOS "\ncheckbox:milk+on");
    const Skill *skill = LEARN(.goal = "Add milk as done");
    assert_ok(skill);
    assert_text(skill->goal, "Add milk as done");
    assert_text(skill->wording, "Add {{new}} as done");
    assert_json(check_json(arena, skill->steps[0]->arguments_json),
                "{'element': 1, 'text': 'milk', 'submit': true}");
    assert_text(skill->steps[0]->expected_outcome, "The list has a new row");
    assert_null(skill->steps[1]->purpose);
    assert_text(skill_embedding_text(arena, skill),
                "Add milk as done\nEnter milk\nThe list has a new row");
    assert_json(part(arena, skill, 1, "signs"),
                "[{'shows': '{{new}}'}, {'value': ''}, {'changed': true}]");
    assert_json(part(arena, skill, 2, "target"), "{'role': 'checkbox', 'label': '{{new}}'}");
    assert_json(part(arena, skill, 2, "signs"), "[{'state': 'on'}]");
}

TEST(failed_steps_detours_and_scrolling_are_dropped)
{
    Recording *recording = start(arena, SETTINGS);
    tap(recording, 9, NULL)->result = RECORDED_STEP_FAILED;
    tap(recording, 1, "Network\nbutton:Back\ntext:Offline");
    record_step(recording, "scroll", "{'direction': 'down'}", "Network\nbutton:Back\ntext:Proxy");
    tap(recording, 1, SETTINGS);
    tap(recording, 1, NULL)->is_unmet = true;
    tap(recording, 2, DISPLAY("off"));
    tap(recording, 3, "Display\nbutton:Back\nswitch:Dark theme+off\nswitch:Rotate+on");
    tap(recording, 3, DISPLAY("off"));
    tap(recording, 2, DISPLAY("on"));
    assert_json(
        part(arena, LEARN(.goal = "Turn on Dark theme"), 0, "steps"),
        "[{'tool': 'tap', 'page': 'Settings', 'target': {'role': 'row', 'label': 'Display'},"
        "  'signs': [{'page': 'Display'}, {'changed': true}]},"
        " {'tool': 'tap', 'page': 'Display', 'target': {'role': 'switch', 'label': 'Dark theme'},"
        "  'signs': [{'state': 'on'}]}]");
}

TEST(steps_that_end_where_they_began_are_kept_if_they_may_have_done_something)
{
    Recording *recording = start(arena, "Chat\nbutton:Ping");
    tap(recording, 1, "Sent\nbutton:Back");
    tap(recording, 1, "Chat\nbutton:Ping");
    const Skill *skill = LEARN(.goal = "Poke her");
    assert_ok(skill);
    assert_int_equal(skill->n_steps, 2);
}

TEST(a_task_that_could_not_be_repeated_safely_is_no_skill)
{
    Recording *recording = start(arena, SETTINGS);
    assert_fault(LEARN(.goal = "Go"), FAULT_FAILED_PRECONDITION, "nothing that could be repeated");
    RecordedStep *step = tap(recording, 2, DISPLAY("off"));
    recording_judge(recording, false);
    assert_fault(LEARN(.goal = "Go"), FAULT_FAILED_PRECONDITION, "last expectation was not met");
    recording_judge(recording, true);
    step->result = RECORDED_STEP_UNKNOWN;
    assert_fault(LEARN(.goal = "Go"), FAULT_FAILED_PRECONDITION, "unknown whether");
}

static const char *wording_of_tap(Arena *arena, const char *goal, const char *screen, int element)
{
    Recording *recording = start(arena, screen);
    tap(recording, element, "Next");
    const Skill *skill = learn_skill(arena, &(Lesson){.goal = goal, .recording = recording}, NULL);
    assert_non_null(skill);
    return skill->wording;
}

TEST(only_an_item_that_was_picked_from_like_ones_is_a_parameter)
{
    assert_text(wording_of_tap(arena, "Open Display now", SETTINGS, 2), "Open {{item}} now");
    assert_text(wording_of_tap(arena, "Press \"Go\"", "P\nbutton:Go", 1), "Press \"{{item}}\"");
    assert_text(wording_of_tap(arena, "Delete tea", "P\nrow:tea;button:Delete", 2),
                "Delete {{item}}");
    assert_text(wording_of_tap(arena, "Press Submit", "P\nbutton:Submit", 1), "Press Submit");
    assert_text(wording_of_tap(arena, "Turn on Dark theme", DISPLAY("off"), 2),
                "Turn on Dark theme");
    assert_text(wording_of_tap(arena, "Turn it Up", "P\nbutton:Up\nbutton:Down", 1), "Turn it Up");
    assert_text(wording_of_tap(arena, "Tap Edit", "P\ntext:A;button:Edit\ntext:B;button:Edit", 2),
                "Tap Edit");
    assert_text(wording_of_tap(arena, "Archive it", "P\nbutton:Archive\nbutton:Erase", 1),
                "Archive it");
}

static const Skill *learn_typing(Arena *arena, const char *goal, const char *first,
                                 const char *second)
{
    Recording *recording = start(arena, "P\nfield:User\nfield:Pass word+password");
    record_step(recording, "type_text", arena_printf(arena, "{'element': 1, 'text': '%s'}", first),
                NULL);
    record_step(recording, "type_text", arena_printf(arena, "{'element': 2, 'text': '%s'}", second),
                NULL);
    const Skill *skill = learn_skill(arena, &(Lesson){.goal = goal, .recording = recording}, NULL);
    assert_non_null(skill);
    return skill;
}

TEST(typed_values_are_parameters_and_secrets_stay_placeholders)
{
    const Skill *skill =
        learn_typing(arena, "Sign in as secret with {{secret:PIN}}", "secret", "{{secret:PIN}}");
    assert_text(skill->wording, "Sign in as {{user}} with {{secret:PIN}}");
    assert_json(part(arena, skill, 2, "arguments"), "{'text': '{{secret:PIN}}'}");
    assert_text(skill->steps[1]->target->state, "password");
    assert_text(learn_typing(arena, "Type \"the\" in the 2 fields", "the", "the")->wording,
                "Type \"{{user}}\" in the 2 fields");
    assert_text(learn_typing(arena, "Use 5 for 15", "5", "15")->wording,
                "Use {{user}} for {{pass_word}}");
    assert_text(learn_typing(arena, "Invite Ana", "Ana", "ana@example.com")->wording, "Invite Ana");
    assert_text(learn_typing(arena, "Buy mac and cheese", "mac and cheese", "x")->wording,
                "Buy mac and cheese");
}

TEST(a_repair_keeps_the_id_and_the_names_of_its_skill)
{
    const Skill *old = skill_file_parse(arena,
                                        "{id: mine, goal: 'Open {{page}}', parameters: {page: x},"
                                        " steps: {tool: tap, target: '{{page}}'}}",
                                        error);
    Recording *recording = start(arena, SETTINGS);
    tap(recording, 2, DISPLAY("off"));
    const Skill *skill = LEARN(.goal = "Open Display", .repairs = old);
    assert_json(part(arena, skill, 0, "parameters"), "{'page': 'Display'}");
    assert_text(skill->skill_id, "mine");
    assert_text(json_doc_text(part(arena, LEARN(.goal = "Open Display", .fixed_value = "Display"),
                                   1, "target"),
                              "label"),
                "Display");
}

TEST(a_switch_that_the_lesson_found_set_must_be_set_at_the_end)
{
    Recording *recording = start(arena, SETTINGS);
    tap(recording, 2, DISPLAY("on"));
    assert_json(part(arena, LEARN(.goal = "Turn on dark mode"), 0, "finally"),
                "[{'state': 'on', 'target': {'role': 'switch', 'label': 'Dark theme'}}]");
}

TEST(a_switch_that_asks_first_is_tapped_only_from_the_same_state)
{
    Recording *recording = start(arena, DISPLAY("off"));
    tap(recording, 2, "Display\ntext:Really?\nbutton:Cancel;button:OK");
    tap(recording, 3, DISPLAY("on"));
    const Skill *skill = LEARN(.goal = "Turn on dark mode");
    assert_json(part(arena, skill, 1, "target"),
                "{'role': 'switch', 'label': 'Dark theme', 'state': 'off'}");
    assert_text(skill->steps[1]->page, "Display [dialog: Really?]");
}

TEST(an_answer_is_kept_as_its_place_and_never_as_its_value)
{
    Recording *recording = start(arena, SETTINGS);
    tap(recording, 2, "About\nrow:Version | 14\ntext:Level;text:80%\ntext:3 items left");
    assert_json(part(arena, LEARN(.goal = "Get the version", .answer = "14"), 0, "answer"),
                "'Version | {{answer}}'");
    assert_json(part(arena, LEARN(.goal = "Get the level", .answer = "80%"), 0, "answer"),
                "'Level | {{answer}}'");
    assert_json(part(arena, LEARN(.goal = "Count the items", .answer = "3"), 0, "answer"),
                "'{{answer}} items left'");
    assert_json(part(arena, LEARN(.goal = "Go", .answer = "It is new"), 0, "answer"), "'model'");
    assert_json(part(arena, LEARN(.goal = "Which version is it"), 0, "answer"), "'model'");
    assert_json(part(arena, LEARN(.goal = "Open it and see what it is"), 0, "answer"), "'model'");
    assert_null(part(arena, LEARN(.goal = "Mark it as read"), 0, "answer"));
    assert_null(part(arena, LEARN(.goal = "Look up the code, and enter it"), 0, "answer"));
    assert_json(part(arena, LEARN(.goal = "Open it and say what it is"), 0, "answer"), "'model'");
    assert_null(part(arena, LEARN(.goal = "Clear what is completed"), 0, "answer"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            arguments_purpose_and_expected_outcome_reach_the_flow_and_the_embedding_text),
        cmocka_unit_test(failed_steps_detours_and_scrolling_are_dropped),
        cmocka_unit_test(steps_that_end_where_they_began_are_kept_if_they_may_have_done_something),
        cmocka_unit_test(a_task_that_could_not_be_repeated_safely_is_no_skill),
        cmocka_unit_test(only_an_item_that_was_picked_from_like_ones_is_a_parameter),
        cmocka_unit_test(typed_values_are_parameters_and_secrets_stay_placeholders),
        cmocka_unit_test(a_repair_keeps_the_id_and_the_names_of_its_skill),
        cmocka_unit_test(a_switch_that_the_lesson_found_set_must_be_set_at_the_end),
        cmocka_unit_test(a_switch_that_asks_first_is_tapped_only_from_the_same_state),
        cmocka_unit_test(an_answer_is_kept_as_its_place_and_never_as_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
