#include "sources.h"

TEST(a_row_and_its_texts_are_one_element)
{
    const Screen *screen =
        sources_android(arena, "<node clickable='true' bounds='[0,0][1080,200]'>"
                               "<node text='Battery' bounds='[40,20][500,90]'/>"
                               "<node text='80%' bounds='[40,100][500,180]'/></node>");
    assert_list(screen, "1 row 'Battery | 80%'\n");
    assert_touch(screen, 1, 540, 100);
}

TEST(a_switch_that_is_not_clickable_is_merged_with_its_row)
{
    const Screen *screen = sources_android(
        arena,
        "<node clickable='true' bounds='[0,0][1080,200]'>"
        "<node text='Wi-Fi' bounds='[40,20][500,180]'/>"
        "<android.widget.Switch text='ON' checked='true' bounds='[900,20][1040,180]'/></node>");
    assert_list(screen, "1 switch 'Wi-Fi' checked\n");
}

TEST(a_control_in_a_row_gets_the_rows_label_and_its_own_touch_point)
{
    const Screen *screen = sources_android(
        arena, "<node clickable='true' bounds='[0,0][1080,200]'>"
               "<node text='Milk' bounds='[40,20][300,180]'/>"
               "<android.widget.CheckBox clickable='true' bounds='[400,0][1080,200]'/></node>");
    assert_list(screen, "1 row 'Milk'\n2 checkbox 'Milk' unchecked guessed\n");
    assert_touch(screen, 1, 200, 100);
    assert_touch(screen, 2, 740, 100);
}

TEST(an_icon_is_named_from_its_id)
{
    assert_list(sources_android(arena,
                                "<android.widget.ImageView clickable='true' "
                                "resource-id='test.shop:id/addTo_cart' bounds='[0,0][90,90]'/>"),
                "1 button 'add to cart' guessed\n");
}

TEST(a_list_too_short_to_scroll_keeps_its_entries_apart)
{
    assert_list(
        sources_android(arena,
                        "<android.widget.ListView focusable='true' bounds='[0,0][1080,200]'>"
                        "<node text='One' bounds='[0,0][1080,100]'/>"
                        "<node text='Two' bounds='[0,100][1080,200]'/></android.widget.ListView>"),
        "1 text 'One'\n2 text 'Two'\n");
}

TEST(elements_come_in_reading_order)
{
    assert_list(sources_android(arena, "<node text='last' bounds='[0,500][300,600]'/>"
                                       "<node text='right' bounds='[600,90][900,190]'/>"
                                       "<node text='left' bounds='[0,100][300,200]'/>"),
                "1 text 'left'\n2 text 'right'\n3 text 'last'\n");
}

TEST(a_hint_is_a_label_and_not_a_value)
{
    const Screen *screen = sources_android(
        arena, "<android.widget.EditText text='Email' hint='Email' showing-hint='true' "
               "focused='true' bounds='[0,0][1080,100]'/>");
    assert_list(screen, "1 field 'Email' focused\n");
    assert_null(screen->elements[0].whole_value);
    assert_true(screen->elements[0].state & ELEMENT_EDITABLE);
}

TEST(a_password_in_clear_is_masked)
{
    const Screen *screen = sources_android(
        arena, "<node text='Passcode' bounds='[0,0][300,50]'/>"
               "<node password='true' text='opensesame' bounds='[0,60][1080,160]'/>");
    assert_list(screen, "1 text 'Passcode'\n2 field 'Passcode' value='••••' password guessed\n");
    assert_text(screen->elements[1].whole_value, "••••");
}

TEST(rectangles_are_cut_to_the_screen_and_odd_ones_dropped)
{
    const Screen *screen = sources_android(
        arena,
        "<android.widget.CheckBox text='Agree' bounds='[-3000,900][600,1000]'/>"
        "<node text='inverted' bounds='[500,700][400,600]'/>"
        "<node text='unreadable' bounds='[a,b][c]'/><node text='none'/>"
        "<node bounds='[0,0][9,9]'><node text='far' bounds='[2147483647,0][1e99,nan]'/></node>");
    assert_list(screen, "1 checkbox 'Agree' unchecked\n");
    assert_touch(screen, 1, 300, 950);
}

TEST(the_screen_is_the_larger_of_the_root_and_its_windows)
{
    const Screen *screen = sources_android(arena, "<node bounds='[0,0][1000,2100]'/>");
    assert_int_equal(screen->width, 1080);
    assert_int_equal(screen->height, 2100);
}

TEST(no_touch_lands_on_the_keyboard)
{
    const Screen *screen = sources_android(
        arena,
        "<node package='test.chat' bounds='[0,0][1080,1920]'>"
        "<node text='Attach' clickable='true' bounds='[0,1100][1080,1400]'/>"
        "<node text='Send' clickable='true' bounds='[0,1700][1080,1820]'/></node>"
        "<node package='test.inputmethod.latin' bounds='[0,60][1080,1920]'>"
        "<node bounds='[0,1200][1080,1920]'>"
        "<node content-desc='q' clickable='true' bounds='[0,1200][100,1300]'/></node></node>");
    assert_list(screen, "1 button 'Attach'\n2 button 'Send' covered\nThe keyboard is open.\n");
    assert_touch(screen, 1, 540, 1150);
    assert_text(screen->app, "test.chat");
}

TEST(a_keyboard_apps_own_settings_are_not_a_keyboard)
{
    assert_list(sources_android(arena, "<node package='test.inputmethod.latin' text='Themes' "
                                       "bounds='[0,0][1080,100]'/>"),
                "1 text 'Themes'\n");
}

TEST(an_app_named_like_a_keyboard_is_not_one_whatever_is_beside_it)
{
    static const char *const rows[][2] = {
        {"<node package='com.android.systemui' resource-id='com.android.systemui:id/status_bar' "
         "bounds='[0,0][1080,60]'/>",
         "1 text 'Buy'\n"},
        {"<node package='com.android.systemui' bounds='[0,0][1080,1920]'/>", "1 text 'Buy'\n"},
        {"<node package='test.bubble' bounds='[900,300][1080,480]'/>", "1 text 'Buy'\n"},
        {"<node package='test.inputmethod.latin' bounds='[0,1200][1080,1920]'>"
         "<node text='q' bounds='[0,1200][100,1300]'/></node>",
         "1 text 'Buy'\nThe keyboard is open.\n"},
    };
    const char *shop = "<node package='com.shop.keyboards' bounds='[0,0][1080,1920]'>"
                       "<node text='Buy' bounds='[0,1000][1080,1100]'/></node>";
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const Screen *screen =
            sources_android(arena, arena_printf(arena, "%s%s", shop, rows[i][0]));
        assert_list(screen, rows[i][1]);
        assert_text(screen->app, "com.shop.keyboards");
    }
}

TEST(a_keyboard_is_found_beside_a_small_system_window)
{
    assert_list(
        sources_android(
            arena,
            "<node package='com.android.systemui' class='EditText' hint='Reply' focused='true' "
            "bounds='[0,100][1080,200]'/>"
            "<node package='test.inputmethod.latin' bounds='[0,1200][1080,1920]'>"
            "<node text='q' bounds='[0,1200][100,1300]'/></node>"),
        "1 field 'Reply' focused\nThe keyboard is open.\n");
}

TEST(a_dialogs_window_hides_the_apps)
{
    assert_list(
        sources_android(
            arena,
            "<node bounds='[100,800][980,1200]'><node text='Allow?' "
            "bounds='[120,820][900,900]'/></node>"
            "<node bounds='[0,0][1080,1920]'><node text='Behind' bounds='[0,0][500,90]'/></node>"),
        "1 text 'Allow?'\n");
}

TEST(a_backdrop_hides_what_is_drawn_before_it)
{
    assert_list(
        sources_android(
            arena,
            "<node drawing-order='2' clickable='true' bounds='[0,0][1080,1920]'>"
            "<node text='Share' clickable='true' bounds='[0,1700][1080,1800]'/></node>"
            "<node drawing-order='1' text='Behind' clickable='true' bounds='[0,0][500,90]'/>"),
        "1 button 'Share'\n");
}

TEST(a_web_view_is_read_like_the_rest)
{
    assert_list(
        sources_android(
            arena,
            "<android.webkit.WebView text='Help' scrollable='true' bounds='[0,0][1080,1920]'>"
            "<android.view.View text='שלום' bounds='[0,0][1080,90]'/>"
            "<android.view.View content-desc='More' clickable='true' bounds='[0,100][300,190]'>"
            "<android.widget.TextView text='More' bounds='[0,100][300,190]'/></android.view.View>"
            "</android.webkit.WebView>"),
        "1 list 'Help' scrollable\n2 text 'שלום'\n3 button 'More'\n");
}

TEST(only_a_spinner_makes_the_screen_busy)
{
    const char *spinner = "<android.widget.ProgressBar bounds='[0,0][90,90]'/>";
    const char *bar = "<android.widget.ProgressBar bounds='[0,0][900,20]'/>";
    const char *gone = "<android.widget.ProgressBar displayed='false' bounds='[0,0][90,90]'/>";
    assert_true(sources_android(arena, spinner)->busy);
    assert_false(sources_android(arena, bar)->busy);
    assert_false(sources_android(arena, gone)->busy);
}

TEST(the_page_is_named_by_its_toolbar_or_else_its_app)
{
    const char *titled =
        "<androidx.appcompat.widget.Toolbar bounds='[0,0][1080,150]'>"
        "<node text='Back' clickable='true' bounds='[0,0][150,150]'/>"
        "<node text='Basket' bounds='[160,0][600,150]'/></androidx.appcompat.widget.Toolbar>";
    const char *bare = "<node package='test.shop' text='12:30' bounds='[0,0][1080,150]'/>";
    assert_text(sources_android(arena, titled)->page, "Basket");
    assert_text(sources_android(arena, bare)->page, "test.shop");
}

TEST(a_toast_is_a_message_and_does_not_name_the_app)
{
    static const char *const bounds[] = {"", "bounds='[0,0][0,0]'", "bounds='[0,0][1080,1920]'"};
    const char *app = "<node package='test.bank' text='PIN' bounds='[0,0][1080,100]'/>";
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++) {
        const Screen *screen = sources_android(
            arena,
            arena_printf(
                arena,
                "<android.widget.Toast text='Wrong PIN' package='com.android.settings' %s/>%s",
                bounds[i], app));
        assert_list(screen, "1 text 'PIN'\nA message appeared: 'Wrong PIN'\n");
        assert_text(screen->app, "test.bank");
        assert_text(screen_summary(arena, screen), "\"Wrong PIN\", \"PIN\"");
        assert_false(screen_equal(screen, sources_android(arena, app)));
    }
}

TEST(a_snackbar_is_listed_and_is_also_a_message)
{
    const Screen *screen = sources_android(
        arena,
        "<node resource-id='a.toast:id/title' text='Menu' bounds='[0,0][500,90]'/>"
        "<node resource-id='a.toast:id/snackbar_text' text='Sent' bounds='[0,1800][500,1890]'/>");
    assert_list(screen, "1 text 'Menu'\n2 text 'Sent'\n");
    assert_int_equal(screen->message_count, 1);
    assert_text(screen->messages[0], "Sent");
}

TEST(an_input_says_what_it_takes)
{
    static const char *const rows[][2] = {
        {"input-type='1'", ""},
        {"input-type='8194'", " type=number"},
        {"input-type='3'", " type=phone"},
        {"input-type='33'", " type=email"},
        {"input-type='131073'", " type=multiline"},
        {"focusable='false'", " readonly"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *field =
            arena_printf(arena, "<EditText hint='A' %s bounds='[0,0][900,90]'/>", rows[i][0]);
        assert_list(sources_android(arena, field),
                    arena_printf(arena, "1 field 'A'%s\n", rows[i][1]));
    }
}

TEST(a_slider_and_a_number_picker_have_values)
{
    assert_list(
        sources_android(
            arena,
            "<android.widget.SeekBar content-desc='Volume' text='7.0' bounds='[0,0][900,90]'/>"
            "<android.widget.NumberPicker content-desc='Hour' scrollable='true' "
            "bounds='[0,100][200,400]'>"
            "<android.widget.EditText text='8' "
            "bounds='[0,200][200,300]'/></android.widget.NumberPicker>"),
        "1 slider 'Volume' value='7.0'\n2 picker 'Hour' value='8' scrollable\n3 field value='8'\n");
}

TEST(a_test_id_is_the_resource_id_and_stays_out_of_the_list)
{
    const Screen *screen = sources_android(
        arena, "<Button text='Pay' resource-id='test.shop:id/checkout' bounds='[0,0][90,90]'/>");
    assert_text(screen->elements[0].test_id, "test.shop:id/checkout");
    assert_list(screen, "1 button 'Pay'\n");
}

TEST(a_rows_label_starts_with_its_name_even_if_that_is_clickable)
{
    assert_list(sources_android(
                    arena, "<node clickable='true' bounds='[0,0][1080,200]'>"
                           "<node text='Spring sale' clickable='true' bounds='[40,20][500,90]'/>"
                           "<node text='draft' bounds='[40,100][500,180]'/></node>"),
                "1 row 'Spring sale | draft'\n2 button 'Spring sale'\n");
}

TEST(a_list_says_where_it_can_scroll_if_the_source_has_its_actions)
{
    assert_list(sources_android(arena, "<node scrollable='true' bounds='[0,0][1080,900]' "
                                       "actions='ACTION_SCROLL_FORWARD,ACTION_SCROLL_DOWN'/>"),
                "1 list more=down scrollable\n");
}

TEST(a_surface_or_an_empty_web_view_is_said_to_be_unreadable)
{
    assert_list(
        sources_android(arena,
                        "<android.view.SurfaceView bounds='[0,0][1080,600]'/>"
                        "<android.webkit.WebView scrollable='true' bounds='[0,600][1080,1200]'/>"),
        "1 canvas\n2 list scrollable\nVisible content cannot be read in: 1, 2.\n");
    assert_list(sources_android(arena, "<android.view.SurfaceView bounds='[0,0][1080,1920]'/>"
                                       "<node text='Score' bounds='[0,0][300,90]'/>"),
                "1 text 'Score'\n");
}

TEST(each_field_gets_the_caption_in_its_own_container)
{
    GString *form = arena_string(arena);
    for (int i = 0; i < 3; i++)
        g_string_append_printf(
            form,
            "<node bounds='[0,%d00][1080,%d00]'><EditText bounds='[0,%d00][900,%d00]'/>"
            "<node text='Caption %d' bounds='[0,%d00][500,%d90]'/></node>",
            2 * i, 2 * i + 2, 2 * i, 2 * i + 1, i, 2 * i + 1, 2 * i + 1);
    assert_list(sources_android(arena, form->str),
                "1 field 'Caption 0' guessed\n2 text 'Caption 0'\n3 field 'Caption 1' guessed\n"
                "4 text 'Caption 1'\n5 field 'Caption 2' guessed\n6 text 'Caption 2'\n");
}

TEST(the_first_window_lies_over_the_others)
{
    assert_list(
        sources_android(arena,
                        "<node index='0' bounds='[0,200][1080,400]'>"
                        "<node text='Lisbon' clickable='true' bounds='[0,200][1080,400]'/></node>"
                        "<node index='1' bounds='[0,0][1080,1920]'>"
                        "<node text='Book' clickable='true' bounds='[100,250][980,350]'/></node>"),
        "1 button 'Lisbon'\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_and_its_texts_are_one_element),
        cmocka_unit_test(a_switch_that_is_not_clickable_is_merged_with_its_row),
        cmocka_unit_test(a_control_in_a_row_gets_the_rows_label_and_its_own_touch_point),
        cmocka_unit_test(an_icon_is_named_from_its_id),
        cmocka_unit_test(a_list_too_short_to_scroll_keeps_its_entries_apart),
        cmocka_unit_test(elements_come_in_reading_order),
        cmocka_unit_test(a_hint_is_a_label_and_not_a_value),
        cmocka_unit_test(a_password_in_clear_is_masked),
        cmocka_unit_test(rectangles_are_cut_to_the_screen_and_odd_ones_dropped),
        cmocka_unit_test(the_screen_is_the_larger_of_the_root_and_its_windows),
        cmocka_unit_test(no_touch_lands_on_the_keyboard),
        cmocka_unit_test(a_keyboard_apps_own_settings_are_not_a_keyboard),
        cmocka_unit_test(an_app_named_like_a_keyboard_is_not_one_whatever_is_beside_it),
        cmocka_unit_test(a_keyboard_is_found_beside_a_small_system_window),
        cmocka_unit_test(a_dialogs_window_hides_the_apps),
        cmocka_unit_test(a_backdrop_hides_what_is_drawn_before_it),
        cmocka_unit_test(a_web_view_is_read_like_the_rest),
        cmocka_unit_test(only_a_spinner_makes_the_screen_busy),
        cmocka_unit_test(the_page_is_named_by_its_toolbar_or_else_its_app),
        cmocka_unit_test(a_toast_is_a_message_and_does_not_name_the_app),
        cmocka_unit_test(a_snackbar_is_listed_and_is_also_a_message),
        cmocka_unit_test(an_input_says_what_it_takes),
        cmocka_unit_test(a_slider_and_a_number_picker_have_values),
        cmocka_unit_test(a_test_id_is_the_resource_id_and_stays_out_of_the_list),
        cmocka_unit_test(a_rows_label_starts_with_its_name_even_if_that_is_clickable),
        cmocka_unit_test(a_list_says_where_it_can_scroll_if_the_source_has_its_actions),
        cmocka_unit_test(a_surface_or_an_empty_web_view_is_said_to_be_unreadable),
        cmocka_unit_test(each_field_gets_the_caption_in_its_own_container),
        cmocka_unit_test(the_first_window_lies_over_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
