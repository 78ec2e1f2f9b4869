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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
