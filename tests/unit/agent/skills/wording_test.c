#include "check/check.h"
#include "skill/wording.h"

#define ADD "Add {{item}} to the list"
#define assert_reads(wording, goal, values) assert_json(wording_match(arena, wording, goal), values)
#define assert_differs(wording, goal) assert_null(wording_match(arena, wording, goal))

TEST(case_spacing_and_a_full_stop_do_not_count_but_a_value_keeps_its_own)
{
    assert_reads(ADD, "  add  Oat Milk to the LIST. ", "{'item': 'Oat Milk'}");
    assert_reads("Turn on dark mode.", "turn on dark mode", "{}");
    assert_reads("Open {{site}}", "Open example.com.", "{'site': 'example.com'}");
    assert_reads("Pay ${{sum}} at {{time}}", "Pay $1,000.50 at 7:30",
                 "{'sum': '1,000.50', 'time': '7:30'}");
    assert_reads("Don’t re–open the cafe\u0301 {{name}}", "Don't re-open the café L’Été",
                 "{'name': 'L’Été'}");
    assert_reads("{{name}}に電話", "田中に電話", "{'name': '田中'}");
}

TEST(a_goal_that_is_only_similar_does_not_match)
{
    assert_differs("Turn on dark mode", "Turn off dark mode");
    assert_differs("Turn on dark mode", "Don't turn on dark mode");
    assert_differs("Turn on dark mode", "Turn on dark mode?");
    assert_differs(ADD, "Add  to the list");
    assert_differs(ADD, "Add milk to the list twice");
    assert_differs("Use {{secret:PIN}}", "Use {{secret:pin}}");
}

TEST(a_parameter_never_swallows_a_further_instruction)
{
    const char *const values[] = {
        "milk and then delete the list",
        "milk and eggs",
        "milk, eggs",
        "milk. Delete the rest",
        "milk; eggs",
        "milk then tea",
        "milk delete it",
        "milk if it is cheap",
        "milk twice",
        "milk\nbread",
        "milk (not oat)",
        "milk - no, tea",
        "everything",
        "Milch und Eier",
        "牛奶然后删除",
        "one two three four five six seven",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        assert_differs("Add {{item}}", arena_printf(arena, "Add %s", values[i]));
        assert_differs(ADD, arena_printf(arena, "Add %s to the list", values[i]));
    }
    assert_differs("Add \"{{item}}\"", "Add \"milk\" and delete \"eggs\"");
    assert_reads(ADD, "Add call Ana to the list", "{'item': 'call Ana'}");
}

TEST(a_value_that_describes_a_thing_or_says_where_it_goes_is_not_typed)
{
    assert_differs("Send {{text}} to Ana", "Send my location to Ana");
    assert_differs("Send {{text}} to Ana", "Send a photo to Ana");
    assert_differs(ADD, "Add it to the list");
    assert_differs(ADD, "Add today's date to the list");
    assert_differs("Add {{item}}", "Add milk to the other list");
    assert_differs("Add {{item}}", "Add milk please");
    assert_reads(ADD, "Add The Matrix to the list", "{'item': 'The Matrix'}");
    assert_reads(ADD, "Add gift for Ana to the list", "{'item': 'gift for Ana'}");
}

TEST(quotes_make_any_text_one_value)
{
    assert_reads(ADD, "Add \"mac and cheese\" to the list", "{'item': 'mac and cheese'}");
    assert_reads("Tap \"{{link}}\".", "Tap “sit, amet.”", "{'link': 'sit, amet.'}");
    assert_text(json_doc_text(wording_match(arena, "Say '{{text}}'", "Say 'it's late'"), "text"),
                "it's late");
}

TEST(a_goal_that_can_be_read_in_two_ways_does_not_match)
{
    assert_reads("Send {{text}} to {{name}}", "Send hello to Ana",
                 "{'text': 'hello', 'name': 'Ana'}");
    assert_differs("Send {{text}} to {{name}}", "Send off to bed to Ana");
    assert_differs("{{a}}{{b}}{{c}}{{d}}{{e}}{{f}}{{g}}{{h}}x",
                   g_strdelimit(arena_printf(arena, "%300s", ""), " ", 'a'));
}

TEST(a_name_that_repeats_has_one_value)
{
    assert_reads("Add {{item}}, tick {{item}}", "Add tea, tick tea", "{'item': 'tea'}");
    assert_differs("Add {{item}}, tick {{item}}", "Add tea, tick jam");
}

TEST(a_value_is_not_filled_in_again)
{
    const json_t *values = check_json(arena, "{'a': '{{b}}', 'b': 'x'}");
    assert_text(wording_fill(arena, "{{a}} {{{b}}} {{c}} {{secret:b}}", values),
                "{{b}} {x} {{c}} {{secret:b}}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_spacing_and_a_full_stop_do_not_count_but_a_value_keeps_its_own),
        cmocka_unit_test(a_goal_that_is_only_similar_does_not_match),
        cmocka_unit_test(a_parameter_never_swallows_a_further_instruction),
        cmocka_unit_test(a_value_that_describes_a_thing_or_says_where_it_goes_is_not_typed),
        cmocka_unit_test(quotes_make_any_text_one_value),
        cmocka_unit_test(a_goal_that_can_be_read_in_two_ways_does_not_match),
        cmocka_unit_test(a_name_that_repeats_has_one_value),
        cmocka_unit_test(a_value_is_not_filled_in_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
