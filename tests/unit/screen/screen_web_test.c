/* What becomes of the page script's answer. The script itself is tested in a browser. */
#include "sources.h"

#define PLACE \
    "'box': {'left': 0, 'top': 0, 'right': 99.6, 'bottom': 40}, 'touch': {'x': 9, 'y': 20}"

static const Screen *with_item(Arena *arena, const char *item)
{
    const char *source = arena_printf(
        arena, "{'url': 'http://a.test/', 'width': 390, 'height': 844, 'items': [{%s}]}", item);
    return sources_read(arena, source, NULL);
}

TEST(a_select_lists_its_options)
{
    const Screen *screen = with_item(
        arena,
        "'role': 'select', 'label': 'Size', 'value': 'S', 'options': ['', 'S', 'M\\nL'], " PLACE);
    assert_list(screen, "1 select 'Size' value='S' options=['S', 'M L']\n");
    assert_touch(screen, 1, 9, 20);
}

TEST(a_page_cannot_make_up_a_role)
{
    assert_list(with_item(arena, "'role': 'x\\n2 button', 'label': 'Hi', " PLACE), "1 text 'Hi'\n");
}

TEST(an_item_with_no_touch_is_not_listed)
{
    const Screen *screen =
        with_item(arena, "'label': 'Hi', 'box': {'right': 9, 'bottom': 9}, 'touch': null");
    assert_int_equal(screen->count, 0);
}

TEST(the_list_says_where_the_page_can_scroll_and_shows_no_secret)
{
    static const ScreenSecret secrets[] = {{"p@ss wörd", "{{secret:KEY}}"}, {0}};
    const Screen *screen =
        sources_read(arena,
                     "{'url': 'http://a.test/?k=p%40ss+w%C3%B6rd', 'title': 'Hi p@ss wörd', "
                     "'busy': true, 'more': {'above': true, 'below': true}, 'items': []}",
                     secrets);
    assert_text(screen_render(arena, screen),
                "page \"Hi {{secret:KEY}}\" url=\"http://a.test/?k={{secret:KEY}}\"\n"
                "No element can be read on this screen.\n"
                "The page can scroll up, down.\n"
                "The screen is still loading.\n");
    assert_text(screen->place, "http://a.test/?k=p%40ss+w%C3%B6rd");
    assert_lacks(json_doc_dump(arena, screen_to_json(arena, screen)), "p%40ss");
}

TEST(screens_differ_when_only_their_offset_does)
{
    const char *top = "{'url': 'http://a.test/', 'scroll': 7, 'items': []}";
    const char *lower = "{'url': 'http://a.test/', 'scroll': -8, 'items': []}";
    assert_true(screen_equal(sources_read(arena, top, NULL), sources_read(arena, top, NULL)));
    assert_false(screen_equal(sources_read(arena, top, NULL), sources_read(arena, lower, NULL)));
    assert_int_equal(sources_android(arena, "")->scroll, 0);
}

TEST(a_long_text_starts_where_it_shows_and_never_inside_a_secret)
{
    static const ScreenSecret secrets[] = {{"blue moon", "{{secret:KEY}}"}, {0}};
    const char *source =
        arena_printf(arena,
                     "{'url': 'http://a.test/', 'width': 390, 'height': 844, 'items': ["
                     "{'label': '%0400d blue moon rises', 'unseen': '%0400d blue ', " PLACE "}, "
                     "{'label': 'Short and whole', 'unseen': 'Short ', " PLACE "}]}",
                     0, 0);
    assert_list(sources_read(arena, source, secrets),
                "1 text '…{{secret:KEY}} rises'\n2 text 'Short and whole'\n");
}

TEST(each_script_is_one_function_body)
{
    const char *const scripts[] = {screen_web_script()};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        assert_contains(scripts[i], "\nfunction viewport(");
        assert_contains(scripts[i], "\nreturn ");
    }
}

TEST(an_item_whose_touch_was_not_tested_counts_only_for_checks)
{
    const Screen *screen = with_item(arena, "'label': 'Hi', 'box': {'right': 9, 'bottom': 9}, "
                                            "'touch': {'x': 4, 'y': 4, 'untested': true}");
    assert_int_equal(screen->count, 0);
    assert_int_equal(screen->omitted, 1);
    assert_text(screen->texts[0], "Hi");
}

TEST(a_page_cannot_make_up_an_input_kind_or_a_range)
{
    assert_list(with_item(arena, "'role': 'field', 'input': 'x\\n2 button', 'format': 'a\\'\\nb', "
                                 "'range': {'min': 5, 'max': 1}, " PLACE),
                "1 field format='a\\' b'\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_select_lists_its_options),
        cmocka_unit_test(a_page_cannot_make_up_a_role),
        cmocka_unit_test(an_item_with_no_touch_is_not_listed),
        cmocka_unit_test(the_list_says_where_the_page_can_scroll_and_shows_no_secret),
        cmocka_unit_test(screens_differ_when_only_their_offset_does),
        cmocka_unit_test(a_long_text_starts_where_it_shows_and_never_inside_a_secret),
        cmocka_unit_test(each_script_is_one_function_body),
        cmocka_unit_test(an_item_whose_touch_was_not_tested_counts_only_for_checks),
        cmocka_unit_test(a_page_cannot_make_up_an_input_kind_or_a_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
