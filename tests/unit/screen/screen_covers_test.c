/* Whatever is drawn over a native view covers it, clickable or not. */
#include "sources.h"

#define PAY "<android.widget.Button text='Pay' clickable='true' bounds='[0,1600][1080,1830]'/>"

static const char *snackbar(Arena *arena, int top)
{
    return arena_printf(arena,
                        "<android.widget.FrameLayout bounds='[0,%d][1080,1920]'>"
                        "<node text='Offline' bounds='[40,1850][300,1900]'/>"
                        "</android.widget.FrameLayout>",
                        top);
}

static const char *spell(Arena *arena, Rect rect)
{
    return arena_printf(arena, "%d,%d %dx%d", rect.x, rect.y, rect.width, rect.height);
}

TEST(a_touch_goes_to_the_part_that_a_snackbar_leaves_free)
{
    const Screen *screen =
        sources_android(arena, arena_printf(arena, PAY "%s", snackbar(arena, 1690)));
    assert_list(screen, "1 button 'Pay'\n2 text 'Offline'\n");
    assert_touch(screen, 1, 540, 1645);
}

TEST(a_view_with_no_text_covers_too)
{
    assert_touch(sources_android(arena, PAY "<node bounds='[0,1690][1080,1920]'/>"), 1, 540, 1645);
}

TEST(a_control_wholly_under_a_snackbar_is_obscured)
{
    static const int tops[] = {1500, 1604};
    for (size_t i = 0; i < G_N_ELEMENTS(tops); i++)
        assert_list(sources_android(arena, arena_printf(arena, PAY "%s", snackbar(arena, tops[i]))),
                    "1 button 'Pay' obscured\n2 text 'Offline'\n");
}

TEST(what_is_drawn_below_or_may_be_clear_obscures_nothing)
{
    const Screen *below =
        sources_android(arena, arena_printf(arena, "%s" PAY, snackbar(arena, 1500)));
    assert_list(below, "1 button 'Pay'\n2 text 'Offline'\n");
    assert_touch(below, 1, 540, 1715);
    const Screen *clear = sources_android(arena, PAY "<node bounds='[0,1500][1080,1920]'/>");
    assert_list(clear, "1 button 'Pay'\n");
    assert_touch(clear, 1, 540, 1715);
}

TEST(a_label_drawn_on_a_control_does_not_obscure_it)
{
    const Screen *screen =
        sources_android(arena, PAY "<node text='Now' bounds='[2,1602][1078,1828]'/>");
    assert_false(screen->elements[0].state & ELEMENT_OBSCURED);
}

TEST(an_ios_banner_covers_a_button_and_a_switchs_knob)
{
    const Screen *screen = sources_ios(
        arena, "<Button label='Pay' x='0' y='700' width='390' height='80'/>"
               "<Switch label='Sound' value='0' x='0' y='790' width='390' height='44'>"
               "<Switch value='0' x='320' y='796' width='50' height='32'/></Switch>"
               "<Other x='0' y='730' width='390' height='58'>"
               "<StaticText label='Offline' x='10' y='760' width='90' height='20'/></Other>"
               "<StaticText label='New' x='300' y='789' width='90' height='50'/>");
    assert_touch(screen, 1, 195, 715);
    assert_contains(sources_list(arena, screen), "switch \"Sound\" unchecked obscured\n");
}

TEST(a_swipe_stays_clear_of_a_bar_over_a_list_but_not_of_its_rows)
{
    const Screen *screen = sources_android(
        arena, "<node scrollable='true' bounds='[0,1400][1080,1800]'>"
               "<node text='Album' clickable='true' bounds='[0,1400][400,1800]'/></node>"
               "<node bounds='[0,1560][1080,1920]'><node text='Playing' "
               "bounds='[40,1800][400,1900]'/></node>");
    assert_text(spell(arena, screen->elements[0].rect), "0,1400 1080x400");
    assert_text(spell(arena, screen->elements[0].gesture_area), "0,1400 1080x160");
}

TEST(a_swipe_on_a_short_text_goes_across_its_row)
{
    const Screen *screen = sources_android(
        arena,
        "<node bounds='[0,0][1080,200]'><node text='Oslo' bounds='[40,60][160,140]'/></node>");
    assert_text(spell(arena, screen->elements[0].gesture_area), "0,60 1080x80");
}

TEST(a_text_under_a_snackbar_or_a_button_is_obscured_but_not_under_its_cards_own_overlay)
{
    const char *text = "<node text='Terms' bounds='[40,1700][300,1780]'/>";
    assert_list(sources_android(arena, arena_printf(arena, "%s%s", text, snackbar(arena, 1690))),
                "1 text 'Terms' obscured\n2 text 'Offline'\n");
    assert_contains(
        sources_list(arena, sources_android(arena, arena_printf(arena, "%s" PAY, text))),
        "text \"Terms\" obscured\n");
    const char *card = arena_printf(arena,
                                    "<node bounds='[0,1600][1080,1830]'>%s"
                                    "<node clickable='true' bounds='[0,1600][1080,1830]'/></node>",
                                    text);
    assert_contains(sources_list(arena, sources_android(arena, card)), "text \"Terms\"\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_touch_goes_to_the_part_that_a_snackbar_leaves_free),
        cmocka_unit_test(a_view_with_no_text_covers_too),
        cmocka_unit_test(a_control_wholly_under_a_snackbar_is_obscured),
        cmocka_unit_test(what_is_drawn_below_or_may_be_clear_obscures_nothing),
        cmocka_unit_test(a_label_drawn_on_a_control_does_not_obscure_it),
        cmocka_unit_test(an_ios_banner_covers_a_button_and_a_switchs_knob),
        cmocka_unit_test(a_swipe_stays_clear_of_a_bar_over_a_list_but_not_of_its_rows),
        cmocka_unit_test(a_swipe_on_a_short_text_goes_across_its_row),
        cmocka_unit_test(
            a_text_under_a_snackbar_or_a_button_is_obscured_but_not_under_its_cards_own_overlay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
