#include "check/check.h"
#include "screen_diff/screen_diff.h"
#include "screen_diff/unchanged.h"

#define BUTTON(number, text, top, ...)                                                          \
    {                                                                                           \
        .id = number, .role = ROLE_BUTTON, .label = text, .rect = {0, top, 10, 10}, __VA_ARGS__ \
    }
#define SCREEN(...)                                        \
    (&(Screen){.page = "p",                                \
               .elements = (ScreenElement[]){__VA_ARGS__}, \
               .count = sizeof((ScreenElement[]){__VA_ARGS__}) / sizeof(ScreenElement)})

TEST(a_button_that_takes_the_focus_is_no_change_but_a_field_that_does_is)
{
    assert_false(screen_diff_has_change(SCREEN(BUTTON(1, "a", 0)),
                                        SCREEN(BUTTON(1, "a", 0, .state = ELEMENT_FOCUSED))));
    assert_true(screen_diff_has_change(
        SCREEN(BUTTON(1, "a", 0, .state = ELEMENT_EDITABLE)),
        SCREEN(BUTTON(1, "a", 0, .state = ELEMENT_EDITABLE | ELEMENT_FOCUSED))));
}

TEST(an_element_is_followed_only_where_there_is_no_doubt)
{
    const Screen *before =
        SCREEN(BUTTON(1, "Send", 50), BUTTON(2, "Delete", 60), BUTTON(3, "Delete", 70));
    const Screen *after = SCREEN(BUTTON(1, "Delete", 80), BUTTON(2, "Send", 90));
    assert_ptr_equal(screen_diff_find_element(before, &before->elements[0], after),
                     &after->elements[1]);
    assert_null(screen_diff_find_element(before, &before->elements[1], after));
}

TEST(a_twin_that_has_moved_into_an_elements_place_is_not_that_element)
{
    const ScreenElement tea = {1, ROLE_TEXT, "tea", .rect = {20, 0, 10, 10}},
                        jam = {1, ROLE_TEXT, "jam", .rect = tea.rect};
    const Screen *before = SCREEN(tea, BUTTON(2, "Delete", 0), BUTTON(3, "Delete", 10));
    assert_non_null(screen_diff_find_element(before, &before->elements[1],
                                             SCREEN(tea, BUTTON(2, "Delete", 0))));
    assert_null(screen_diff_find_element(before, &before->elements[1],
                                         SCREEN(jam, BUTTON(2, "Delete", 0))));
}

TEST(a_change_is_told_by_number_without_quoting_the_old_screen)
{
    const Screen *before = SCREEN(BUTTON(1, "kept", 0), BUTTON(2, "old", 10));
    const Screen *after =
        SCREEN(BUTTON(1, "a", 0), BUTTON(2, "kept", 10), BUTTON(3, "kept", 20), BUTTON(4, "b", 30));
    assert_text(screen_diff_describe(arena, before, before), "The screen did not change.");
    assert_text(
        screen_diff_describe(arena, before, after),
        "The screen changed. New or changed elements: 1, 3-4. Earlier elements that are gone "
        "or changed: 1 in all.");
}

TEST(a_page_that_looks_the_same_at_another_address_has_changed)
{
    const Screen seen = {.app = "https://shop.example/orders/1/delete"};
    Screen now = seen;
    assert_true(screen_is_unchanged(&seen, &now, 0, false));
    now.app = "https://shop.example/orders/2/delete";
    assert_false(screen_is_unchanged(&seen, &now, 0, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_button_that_takes_the_focus_is_no_change_but_a_field_that_does_is),
        cmocka_unit_test(an_element_is_followed_only_where_there_is_no_doubt),
        cmocka_unit_test(a_twin_that_has_moved_into_an_elements_place_is_not_that_element),
        cmocka_unit_test(a_change_is_told_by_number_without_quoting_the_old_screen),
        cmocka_unit_test(a_page_that_looks_the_same_at_another_address_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
