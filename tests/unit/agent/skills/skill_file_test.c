#include "check/check.h"
#include "flow/skill_file.h"

static const char whole[] = "format: 1\n"
                            "goal: Add {{item}} to the list\n"
                            "parameters:\n"
                            "  item: milk\n"
                            "id: add\n"
                            "platform: web\n"
                            "app: example.com\n"
                            "start: https://example.com/\n"
                            "steps:\n"
                            "- tool: type_text\n"
                            "  page: Todos\n"
                            "  target:\n"
                            "    role: field\n"
                            "    label: 'no'\n"
                            "    beside: '007'\n"
                            "  arguments:\n"
                            "    text: '{{item}}'\n"
                            "    submit: true\n"
                            "  purpose: Enter {{item}}\n"
                            "  expected_outcome: It is listed\n"
                            "  signs:\n"
                            "  - shows: '{{item}}'\n"
                            "  - changed: true\n"
                            "- tool: wait\n"
                            "  arguments:\n"
                            "    seconds: 3\n"
                            "finally:\n"
                            "- state: 'off'\n"
                            "  target:\n"
                            "    label: '{{item}}'\n"
                            "answer: '{{answer}} left'\n";

TEST(a_file_is_read_whole_and_written_back_the_same)
{
    const Skill *skill = skill_file_parse(arena, whole, error);
    assert_ok(skill);
    assert_text(skill->goal, "Add milk to the list");
    assert_text(skill->steps[0]->arguments_json, "{\"text\":\"milk\",\"submit\":true}");
    assert_text(skill->steps[0]->template_json, "{\"text\":\"{{item}}\"}");
    assert_text(skill_file_write(arena, skill), whole);
}

TEST(a_short_file_will_do)
{
    const Skill *skill = skill_file_parse(
        arena, "goal: Go dark\nsteps:\n  - {tool: Tap, target: Dark theme, signs: {state: True}}",
        error);
    assert_ok(skill);
    assert_json(json_object_get(skill_file_to_json(arena, skill), "steps"),
                "[{'tool': 'tap', 'target': {'label': 'Dark theme'}, 'signs': [{'state': 'on'}]}]");
    assert_lacks(skill_file_write(arena, skill), "id:");
}

TEST(a_bad_file_is_refused_with_its_line_and_reason)
{
    const char *const cases[][3] = {
        {"format: 1", "format: 3\nnew: 1", "line 1: this format is from a newer"},
        {"goal: Add {{item}} to", "goal: Add {{thing}} to",
         "line 2: the goal's wording has no {{item}}"},
        {"id: add", "id: a b", "line 5: id must be"},
        {"platform: web", "platform: windows", "line 6: platform must be"},
        {"steps:", "step:", "line 9: unknown key \"step\""},
        {"- tool: wait", "- tool: tap_point", "tap_point has no argument \"seconds\""},
        {"- tool: wait\n  arguments:\n    seconds: 3", "- tool: finish",
         "line 24: a skill has no tool \"finish\""},
        {"- tool: wait\n  arguments:\n    seconds: 3", "- tool: tap",
         "line 24: tap needs a target"},
        {"- tool: wait", "- target: x\n  tool: wait", "line 24: wait takes no target"},
        {"- tool: wait\n  arguments:\n    seconds: 3",
         "- {tool: press_key, arguments: {key: home}}",
         "line 24: press_key needs a valid key (enter, back, tab, escape, backspace, up, "
         "down, left, right)"},
        {"role: field", "role: textbox", "line 13: role must be one of"},
        {"label: 'no'", "label:", "line 14: label has no value"},
        {"    text: '{{item}}'\n", "", "line 10: type_text needs a valid text"},
        {"text: '{{item}}'", "text: '{{itme}}'", "line 10: {{itme}} is not among the parameters"},
        {"submit: true", "submit: maybe", "line 18: submit must be true or false"},
        {"  - changed: true", "    changed: true", "line 22: a sign is one of"},
        {"changed: true", "hides: 'Error {{#}}'", "line 23: only a page or a target"},
        {"changed: true", "changed: false", "line 23: changed can only be true"},
        {"seconds: 3", "seconds: 1.5", "line 26: seconds must be a whole number"},
        {"state: 'off'", "state: open", "line 28: a state must be"},
        {"  target:\n    label: '{{item}}'\n", "",
         "line 28: a sign of a value or a state needs a target"},
        {"'{{answer}} left'", "left", "line 31: the answer's pattern must hold"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GString *text = g_string_append(arena_string(arena), whole);
        assert_int_equal(g_string_replace(text, cases[i][0], cases[i][1], 1), 1);
        assert_fault(skill_file_parse(arena, text->str, error), FAULT_INVALID_ARGUMENT,
                     cases[i][2]);
    }
    assert_fault(skill_file_parse(arena, "goal: Nothing", error), FAULT_INVALID_ARGUMENT,
                 "at least one step");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_whole_and_written_back_the_same),
        cmocka_unit_test(a_short_file_will_do),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line_and_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
