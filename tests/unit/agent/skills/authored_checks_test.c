/* The targets and checks that a person writes, on one screen. */
#include "fake_screen.h"
#include "flow/check_list.h"
#include "flow/target_advice.h"
#include "flow/target_authored.h"
#include "flow/target_yaml.h"

#define BASKET                                                  \
    "Basket\n"                                                  \
    "heading:Pay\n"                                             \
    "text:Green tea;field:Count=2;button:Delete\n"              \
    "text:Green teas;field:Count=5;button:Delete\n"             \
    "switch:Gift wrap+on;switch:Express+off\n"                  \
    "button:Pay#com.shop:id/pay;button:Don’t save+disabled\n" \
    "text:Total 40"

#define VALUES "{'star': '*', 'dot': '.', 'total': '40'}"

/* The ids of the matches, such as "4 7". */
static const char *find_on(Arena *arena, const Screen *screen, const char *yaml)
{
    const json_t *values = check_json(arena, VALUES);
    const Pb__Target *target =
        target_yaml_read_authored(arena, yaml_parse(arena, yaml, NULL), values, NULL);
    assert_non_null(target);
    const GPtrArray *found = target_authored_find(arena, screen, target, values);
    GString *ids = arena_string(arena);
    for (guint i = 0; i < found->len; i++)
        g_string_append_printf(ids, "%s%d", i > 0 ? " " : "",
                               ((const ScreenElement *)found->pdata[i])->id);
    return ids->str;
}

TEST(each_key_of_a_target_narrows_its_matches)
{
    const char *const cases[][2] = {
        {"Delete", "4 7"},
        {"Del", ""},
        {"Del*", "4 7"},
        {"'Del\\*'", ""},
        {"'Del{{star}}'", ""},
        {"{label: Delete, index: 1}", "7"},
        {"{label: Delete, index: 2}", ""},
        {"{label: Delete, within: Green tea}", "4"},
        {"{label: Delete, within: {role: text, label: Green teas}}", "7"},
        {"{label: Delete, within: Black tea}", ""},
        {"{role: field, beside: Green teas}", "6"},
        {"{role: switch, state: off}", "9"},
        {"{role: button, state: disabled}", "11"},
        {"{test_id: pay}", "10"},
        {"{test_id: 'com.shop:id/pay'}", "10"},
        {"{test_id: 'com.other:id/pay'}", ""},
        {"Pay", "10"},
        {"{role: heading, label: Pay}", "1"},
        {"Don't save", "11"},
    };
    const Screen *screen = fake_screen(arena, BASKET);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_text(arena_printf(arena, "%s: %s", cases[i][0], find_on(arena, screen, cases[i][0])),
                    arena_printf(arena, "%s: %s", cases[i][0], cases[i][1]));
}

TEST(a_suggested_target_finds_its_element_alone)
{
    const Screen *screen = fake_screen(arena, BASKET "\nbutton:5 * 2\nbutton:no\nbutton;button");
    for (int i = 0; i < screen->count; i++) {
        const char *target = target_advice_suggest(arena, screen, &screen->elements[i]);
        assert_text(find_on(arena, screen, target), arena_printf(arena, "%d", i + 1));
    }
    assert_text(target_advice_suggest(arena, screen, &screen->elements[3]),
                "{label: Delete, within: Green tea}");
}

static bool read_check(CheckList *checks, Arena *arena, const char *yaml, GError **error)
{
    return check_list_read(checks, arena, yaml_parse(arena, yaml, NULL), check_json(arena, VALUES),
                           error);
}

static const char *verdict(Arena *arena, const Screen *screen, const char *yaml)
{
    CheckList *checks = arena_list(arena);
    assert_true(read_check(checks, arena, yaml, NULL));
    const char *mismatch = check_list_find_mismatch(arena, checks, screen);
    return mismatch ? mismatch : "it holds";
}

TEST(each_kind_of_check_holds_or_says_what_is_there)
{
    const char *const cases[][2] = {
        {"matches: '^Total \\d+$'", "it holds"},
        {"matches: '^Total {{total}}$'", "it holds"},
        {"matches: '^Total 4{{dot}}$'", "no text matches"},
        {"matches: \"^Don't\"", "it holds"},
        {"{count: 2, target: Delete}", "it holds"},
        {"{count: 0, target: Undo}", "it holds"},
        {"{count: 1, target: Delete}", "is 2 and not 1"},
        {"{state: enabled, target: Pay}", "it holds"},
        {"{state: disabled, target: Pay}", "is enabled"},
        {"{state: enabled, target: Don't save}", "is disabled"},
        {"{state: disabled, target: Undo}", "the screen has no"},
        {"{value: 2, target: {label: Count, within: Green tea}}", "it holds"},
        {"{value: 2, target: Count}", "holds \"5\" and not \"2\""},
        {"shows: Total 41", "nearest: \"Total 40\""},
        {"absent: Green tea", "the page has"},
        {"url: '*'", "not a web page"},
    };
    const Screen *screen = fake_screen(arena, BASKET);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(verdict(arena, screen, cases[i][0]), cases[i][1]);
}

TEST(url_compares_the_whole_address_and_does_not_print_its_query)
{
    const Screen page = {.kind = SCREEN_WEB, .app = "https://shop.test/orders/12?key=hunter2"};
    assert_text(verdict(arena, &page, "url: https://shop.test/orders/*"), "it holds");
    assert_text(verdict(arena, &page, "url: /orders/12?*"), "it holds");
    assert_contains(verdict(arena, &page, "url: /orders/{{star}}"), "and not");
    assert_text(verdict(arena, &page, "url: /orders/1"),
                "the address is \"https://shop.test/orders/12?…\" and not \"/orders/1\"");
}

TEST(a_pattern_that_backtracks_without_end_fails_at_its_limit)
{
    const char *text = arena_adopt(arena, g_strnfill(200, 'a'), g_free);
    const Screen *screen = fake_screen(arena, arena_printf(arena, "Page\ntext:%s!", text));
    assert_contains(verdict(arena, screen, "matches: '^(a|aa)+$'"), "passed the limit");
}

TEST(a_check_that_is_mistyped_or_cannot_fail_is_refused)
{
    const char *const cases[][2] = {
        {"matches: '(Total'", "regular expression"},
        {"matches: '.*'", "could never fail"},
        {"absent: '{{totl}}'", "not among the variables"},
        {"absnet: Tea", "did you mean \"absent\""},
        {"count: 2", "needs a target"},
        {"{count: two, target: Delete}", "whole number"},
        {"{count: 0, target: '{{totl}}'}", "not among the variables"},
        {"{state: on, target: {index: 0}}", "a target needs"},
        {"{shows: Tea, target: Delete}", "only a value, a state or a count"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fault(read_check(arena_list(arena), arena, cases[i][0], error),
                     FAULT_INVALID_ARGUMENT, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_of_a_target_narrows_its_matches),
        cmocka_unit_test(a_suggested_target_finds_its_element_alone),
        cmocka_unit_test(each_kind_of_check_holds_or_says_what_is_there),
        cmocka_unit_test(url_compares_the_whole_address_and_does_not_print_its_query),
        cmocka_unit_test(a_pattern_that_backtracks_without_end_fails_at_its_limit),
        cmocka_unit_test(a_check_that_is_mistyped_or_cannot_fail_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
