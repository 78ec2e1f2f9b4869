#include "sources.h"

#define VIEW(type, x, y, width, height, more)                                                 \
    "<XCUIElementType" #type " x='" #x "' y='" #y "' width='" #width "' height='" #height "'" \
    " " more
#define LEAF(...) VIEW(__VA_ARGS__) "/>"
#define HOLDER(type, x, y, width, height, more, children) \
    VIEW(type, x, y, width, height, more) ">" children "</XCUIElementType" #type ">"

TEST(touches_are_in_points)
{
    const Screen *screen = sources_ios(arena, LEAF(Button, 100, 200, 80, 40, "label='Pay'"));
    assert_touch(screen, 1, 140, 220);
    assert_int_equal(screen->kind, SCREEN_IOS);
    assert_text(screen->page, "Shop");
    assert_text(screen->app, "test.shop");
}

TEST(a_visible_node_in_an_invisible_one_is_listed)
{
    const Screen *screen = sources_ios(
        arena, HOLDER(Cell, 0, 100.5, 390, 60.5, "visible='false' label='Gone'",
                      LEAF(StaticText, 10, 110.4, 100, 20.4, "visible='true' label='Row'")));
    assert_list(screen, "1 text 'Row'\n");
    assert_int_equal(screen->elements[0].rect.height, 21);
}

TEST(a_switch_in_a_cell_is_touched_apart_from_the_cell)
{
    const Screen *screen =
        sources_ios(arena, HOLDER(Cell, 0, 100, 390, 44, "label='Sound' value='1'",
                                  LEAF(Switch, 320, 106, 50, 32, "value='1'")));
    assert_list(screen, "1 row 'Sound'\n2 switch 'Sound' checked guessed\n");
    assert_touch(screen, 2, 345, 122);
}

TEST(a_switch_as_wide_as_its_row_is_touched_on_its_knob)
{
    const Screen *screen =
        sources_ios(arena, HOLDER(Switch, 0, 100, 390, 44, "label='Sound' value='0'",
                                  LEAF(Switch, 320, 106, 50, 32, "value='0'")));
    assert_list(screen, "1 switch 'Sound' unchecked\n");
    assert_touch(screen, 1, 345, 122);
}

TEST(a_placeholder_is_a_label_and_not_a_value)
{
    assert_list(sources_ios(arena, LEAF(SecureTextField, 0, 0, 390, 44,
                                        "value='PIN' placeholderValue='PIN'")),
                "1 field 'PIN' password\n");
}

TEST(a_row_is_cut_where_it_passes_under_a_bar)
{
    const char *nodes = LEAF(NavigationBar, 0, 40, 390, 60, "name='Inbox'")
        HOLDER(Table, 0, 0, 390, 844, "", LEAF(Cell, 0, 60, 390, 60, "label='Hello'"));
    const Screen *screen = sources_ios(arena, nodes);
    assert_list(screen, "1 list scrollable\n2 row 'Hello'\n");
    assert_touch(screen, 2, 195, 110);
    assert_text(screen->page, "Inbox");
}

TEST(an_alert_hides_what_is_behind_it)
{
    const char *nodes = HOLDER(Alert, 60, 300, 270, 200, "label='Delete it?'",
                               LEAF(Button, 60, 450, 270, 50, "label='OK'"))
        LEAF(Button, 0, 0, 80, 40, "label='Behind'");
    const Screen *screen = sources_ios(arena, nodes);
    assert_list(screen, "1 dialog 'Delete it?'\n2 button 'OK'\n");
    assert_text(screen->page, "Delete it?");
}

TEST(the_keyboard_is_one_line)
{
    const char *nodes = LEAF(Button, 0, 700, 80, 40, "label='Send'")
        HOLDER(Keyboard, 0, 550, 390, 230, "", LEAF(Key, 0, 560, 39, 50, "label='q'"));
    assert_list(sources_ios(arena, nodes), "1 button 'Send' covered\nThe keyboard is open.\n");
}

TEST(a_wrapper_that_repeats_its_children_is_left_out)
{
    const char *nodes = HOLDER(Other, 0, 0, 390, 400, "label='Hello Go'",
                               LEAF(StaticText, 0, 0, 390, 40, "label='Hello'")
                                   LEAF(Other, 0, 50, 390, 40, "label='Go'"));
    assert_list(sources_ios(arena, nodes), "1 text 'Hello'\n2 item 'Go'\n");
}

TEST(the_status_bar_and_scroll_bars_are_left_out)
{
    const char *nodes = HOLDER(StatusBar, 0, 0, 390, 40, "",
                               LEAF(StaticText, 0, 0, 50, 40, "label='9:41'"))
        HOLDER(Table, 0, 40, 390, 800, "", LEAF(Other, 357, 40, 30, 800, "label='Bar' value='0%'"));
    assert_list(sources_ios(arena, nodes), "1 list scrollable\n");
}

TEST(an_application_with_no_wrapper_is_read_in_landscape_too)
{
    const Screen *screen =
        sources_read(arena,
                     HOLDER(Application, 0, 0, 844, 390, "",
                            LEAF(Button, 700, 300, 100, 40, "label='Play' value='1'")),
                     NULL);
    assert_list(screen, "1 button 'Play' selected\n");
    assert_int_equal(screen->width, 844);
}

TEST(a_test_id_is_a_name_that_is_not_the_label)
{
    const Screen *screen =
        sources_ios(arena, LEAF(Button, 0, 100, 80, 40, "label='Pay' name='checkout'")
                               LEAF(Button, 0, 200, 80, 40, "label='Help' name='Help'"));
    assert_text(screen->elements[0].test_id, "checkout");
    assert_null(screen->elements[1].test_id);
}

TEST(sliders_steppers_and_wheels_have_their_values)
{
    const Screen *screen =
        sources_ios(arena, LEAF(Slider, 0, 100, 300, 30, "label='Volume' value='35 %'")
                               HOLDER(Stepper, 0, 200, 94, 32, "label='Guests' value='2'",
                                      LEAF(Button, 47, 200, 47, 32, "label='Increment'"))
                                   LEAF(PickerWheel, 0, 300, 390, 200, "value='Portugal'"));
    assert_list(
        screen,
        "1 slider 'Volume' value='35 %' range=0..100\n2 slider 'Guests' value='2' type=stepper\n"
        "3 button 'Increment'\n4 picker value='Portugal' scrollable\n");
    assert_true(screen->elements[0].range->value == 35);
    assert_int_equal(screen->elements[2].parent_id, 2);
}

TEST(a_scroll_bar_says_how_far_its_list_has_scrolled)
{
    assert_list(
        sources_ios(arena, HOLDER(Table, 0, 0, 390, 800, "",
                                  LEAF(Other, 360, 0, 30, 800,
                                       "label='Vertical scroll bar, 3 pages' value='40%'"))),
        "1 list scrolled=40% more=up,down scrollable\n");
}

TEST(a_sentence_with_a_link_in_it_is_one_text_for_checks)
{
    const Screen *screen =
        sources_ios(arena, LEAF(Link, 10, 100, 40, 20, "label='Acme'")
                               LEAF(StaticText, 54, 100, 90, 20, "label='was added'")
                                   LEAF(StaticText, 300, 100, 50, 20, "label='12:30'"));
    assert_int_equal(screen->text_count, 4);
    assert_text(screen->texts[3], "Acme was added");
}

TEST(an_apps_own_toast_is_a_message)
{
    const Screen *screen =
        sources_ios(arena, HOLDER(Other, 0, 700, 390, 50, "name='toastView'",
                                  LEAF(StaticText, 10, 710, 90, 20, "label='Saved'")));
    assert_int_equal(screen->message_count, 1);
    assert_text(screen->messages[0], "Saved");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(touches_are_in_points),
        cmocka_unit_test(a_visible_node_in_an_invisible_one_is_listed),
        cmocka_unit_test(a_switch_in_a_cell_is_touched_apart_from_the_cell),
        cmocka_unit_test(a_switch_as_wide_as_its_row_is_touched_on_its_knob),
        cmocka_unit_test(a_placeholder_is_a_label_and_not_a_value),
        cmocka_unit_test(a_row_is_cut_where_it_passes_under_a_bar),
        cmocka_unit_test(an_alert_hides_what_is_behind_it),
        cmocka_unit_test(the_keyboard_is_one_line),
        cmocka_unit_test(a_wrapper_that_repeats_its_children_is_left_out),
        cmocka_unit_test(the_status_bar_and_scroll_bars_are_left_out),
        cmocka_unit_test(an_application_with_no_wrapper_is_read_in_landscape_too),
        cmocka_unit_test(a_test_id_is_a_name_that_is_not_the_label),
        cmocka_unit_test(sliders_steppers_and_wheels_have_their_values),
        cmocka_unit_test(a_scroll_bar_says_how_far_its_list_has_scrolled),
        cmocka_unit_test(a_sentence_with_a_link_in_it_is_one_text_for_checks),
        cmocka_unit_test(an_apps_own_toast_is_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
