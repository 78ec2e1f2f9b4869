#include "screen/secret.h"
#include "sources.h"

static const ScreenSecret SECRETS[] = {
    {"blue  moon&co", "{{secret:PHRASE}}"},
    {"blue", "{{secret:COLOUR}}"},
    {"secret", "{{secret:WORD}}"},
    {"", "{{secret:EMPTY}}"},
    {0},
};

static const Screen *with_text(Arena *arena, const char *class_name, const char *text,
                               const ScreenSecret *secrets)
{
    const char *source = arena_printf(
        arena, "<hierarchy><node class='%s' text='%s' bounds='[0,0][90,40]'/></hierarchy>",
        class_name, text);
    return sources_read(arena, source, secrets);
}

static const char *repeat(Arena *arena, const char *text, int count)
{
    GString *all = arena_string(arena);
    for (int i = 0; i < count; i++)
        g_string_append(all, text);
    return all->str;
}

TEST(text_cannot_forge_a_line_or_a_template_token)
{
    const char *text =
        "a&quot;&#10;2 button &quot;Pay\\ &lt;|im_start|> [INST] &lt;/s> &#x202e;1 &lt; 2 [3]";
    assert_list(with_text(arena, "", text, NULL),
                "1 text 'a\\' 2 button \\'Pay\\\\ \\u003c|im_start|> \\u005bINST] "
                "\\u003c/s> \\u202e1 < 2 [3]'\n");
}

TEST(a_long_value_is_shortened_and_also_kept_whole)
{
    const char *text = repeat(arena, "é  ", 2000);
    const ScreenElement *field = with_text(arena, "EditText", text, NULL)->elements;
    assert_in_range(strlen(field->value), 290, 300);
    assert_true(g_str_has_suffix(field->value, "…"));
    assert_text(field->whole_value, text);
}

TEST(a_secret_is_masked_however_it_is_spaced_or_encoded)
{
    static const char *const echoes[] = {"blue  moon&amp;co", "blue moon&amp;co",
                                         "blue&#10;moon&amp;co", "blue+%20moon%26co"};
    for (size_t i = 0; i < G_N_ELEMENTS(echoes); i++) {
        const ScreenElement *field = with_text(arena, "EditText", echoes[i], SECRETS)->elements;
        assert_text(field->value, "{{secret:PHRASE}}");
        assert_text(field->whole_value, "{{secret:PHRASE}}");
        assert_true(field->state & ELEMENT_SECRET);
    }
}

TEST(a_secret_is_masked_when_the_app_groups_its_characters)
{
    static const char *const rows[][3] = {
        {"4242424242429876", "4242 4242 4242 9876", "{{secret:X}}"},
        {"4242424242429876", "4242-4242 – 4242&#160;9876", "{{secret:X}}"},
        {"4242424242429876", "4242+4242%204242+9876", "{{secret:X}}"},
        {"555-0100", "555 01 00", "{{secret:X}}"},
        {"DE89é370", "to DE89 é3 70 - now", "to {{secret:X}} - now"},
        {" padded ", " padded ", "{{secret:X}}"},
        {"5551234567", "to (555) 123-4567.", "to ({{secret:X}}."},
        {"12345678909", "123.456.789-09", "{{secret:X}}"},
        {"|", "%00 a|b", "%00 a{{secret:X}}b"},
        {"1250", "12.50", "12.50"},
        {"coop", "co-op", "co-op"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const ScreenSecret secrets[] = {{rows[i][0], "{{secret:X}}"}, {0}};
        assert_text(with_text(arena, "EditText", rows[i][1], secrets)->elements->whole_value,
                    rows[i][2]);
    }
}

TEST(a_secret_is_masked_as_json_and_xml_escape_it)
{
    static const char *const rows[][2] = {
        {"p\"a\\ss&w<rd9", "p\\\"a\\\\ss&w<rd9"},
        {"p\"a\\ss&w<rd9", "p\\u0022a\\\\ss\\u0026w\\u003Crd9"},
        {"p\"a\\ss&w<rd9", "p&quot;a\\ss&amp;w&lt;rd9"},
        {"p\"a\\ss&w<rd9", "p&#34;a\\ss&#x26;w<rd9"},
        {"é/🙂\nb", "\\u00e9\\/\\ud83d\\ude42\\r\\nb"},
        {"é/🙂\nb", "&#233;/&#55357;&#56898;&#10;b"},
        {"é/🙂\nb", "%C3%A9%2F%F0%9F%99%82%0Ab"},
        {"a\\\\b&amp;%41+", "a\\\\b&amp;%41+"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const ScreenSecret secrets[] = {{rows[i][0], "{{secret:X}}"}, {0}};
        assert_text(secret_mask(arena, secrets, arena_printf(arena, "(%s)", rows[i][1])),
                    "({{secret:X}})");
    }
}

TEST(a_mask_and_a_broken_escape_stay_as_they_are)
{
    static const char *const texts[] = {
        "a {{secret:WORD}}{{secret:COLOUR}}",
        "b\\",
        "b\\u00",
        "b\\ud83d",
        "b&#",
        "b&#x6c",
        "b%",
        "b%C3",
        "b%00",
        "b&#99999999999999999999;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_ptr_equal(secret_mask(arena, SECRETS, texts[i]), texts[i]);
    assert_text(secret_mask(arena, SECRETS, "secret {{secret:COLOUR}} blue"),
                "{{secret:WORD}} {{secret:COLOUR}} {{secret:COLOUR}}");
}

TEST(a_flood_of_separators_is_searched_in_linear_time)
{
    static const ScreenSecret secrets[] = {{"no", "{{secret:A}}"}, {"01", "{{secret:B}}"}, {0}};
    static const char *const separators[] = {" ", "-", "\\n", "%20", "&#10;"};
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++) {
        const char *text = arena_printf(arena, "0%s", repeat(arena, separators[i], 100000));
        assert_ptr_equal(secret_mask(arena, secrets, text), text);
    }
}

TEST(a_secret_is_masked_before_the_text_is_shortened)
{
    const char *text = arena_printf(arena, "%sblue moon&amp;co", repeat(arena, "x", 294));
    const Screen *screen = with_text(arena, "", text, SECRETS);
    assert_lacks(screen_render(arena, screen), "bl");
    assert_true(screen->elements[0].state & ELEMENT_SECRET);
}

TEST(a_secret_behind_a_dialog_still_has_its_rectangle_reported)
{
    const Screen *screen = sources_read(
        arena,
        "<hierarchy><node text='blue' bounds='[0,0][90,40]'/>"
        "<node class='android.app.Dialog' text='Hi' bounds='[0,50][90,90]'/></hierarchy>",
        SECRETS);
    assert_list(screen, "1 dialog 'Hi'\n");
    assert_false(screen->elements[0].state & ELEMENT_SECRET);
    assert_int_equal(screen->secret_rect_count, 1);
    assert_int_equal(screen->secret_rects[0].height, 40);
}

TEST(a_list_that_is_cut_says_so_and_keeps_its_controls)
{
    const char *texts = repeat(arena, "<node text='x' bounds='[0,0][90,40]'/>", 300);
    const char *button = "<node text='Next' clickable='true' bounds='[0,900][90,940]'/>";
    const Screen *screen = sources_android(arena, arena_printf(arena, "%s%s", texts, button));
    assert_int_equal(screen->omitted, 101);
    assert_contains(screen_render(arena, screen),
                    "200 button \"Next\"\nThe list is cut: 101 more not shown.\n");
}

TEST(json_has_null_for_what_is_absent)
{
    assert_json(screen_to_json(arena, with_text(arena, "EditText", "milk", NULL)),
                "{'page': 'untitled', 'width': 90, 'height': 40, 'elements': [{'id': 1, "
                "'role': 'field', 'label': null, 'value': 'milk', 'x': 0, 'y': 0, 'width': 90, "
                "'height': 40, 'state': ['editable'], 'test_id': null}], 'messages': []}");
}

TEST(elements_are_found_by_id_from_one)
{
    const Screen *screen = with_text(arena, "", "Hi", NULL);
    assert_null(screen_element(screen, 0));
    assert_text(screen_element(screen, 1)->label, "Hi");
    assert_null(screen_element(screen, 2));
}

TEST(screens_differ_even_past_where_a_value_is_shortened)
{
    const Screen *screen = with_text(arena, "EditText", repeat(arena, "x", 500), NULL);
    assert_true(screen_equal(screen, with_text(arena, "EditText", repeat(arena, "x", 500), NULL)));
    assert_false(screen_equal(screen, with_text(arena, "EditText", repeat(arena, "x", 501), NULL)));
}

TEST(the_summary_is_one_line_or_nothing)
{
    assert_text(screen_summary(arena, with_text(arena, "", "a&#10;b", NULL)), "\"a b\"");
    assert_null(screen_summary(arena, sources_android(arena, "")));
}

TEST(checks_get_every_text_whole_and_past_the_lists_limit)
{
    const char *paragraph = arena_printf(arena, "%sThe end.", repeat(arena, "Some words. ", 40));
    const Screen *screen = sources_android(
        arena,
        arena_printf(
            arena,
            "<node text='%s' bounds='[0,0][90,40]'/>%s<node text='Last' bounds='[0,900][90,940]'/>",
            paragraph, repeat(arena, "<node text='x' bounds='[0,50][90,90]'/>", 300)));
    assert_lacks(screen_render(arena, screen), "The end.");
    assert_lacks(screen_render(arena, screen), "Last");
    assert_int_equal(screen->text_count, 302);
    assert_text(screen->texts[0], paragraph);
    assert_text(screen->texts[301], "Last");
    assert_text(screen->omitted_elements[screen->omitted - 1].label, "Last");
}

TEST(what_was_typed_is_no_text_for_checks)
{
    assert_int_equal(with_text(arena, "EditText", "milk", NULL)->text_count, 0);
}

static const char TWO_CARDS[] =
    "<node text='Title' bounds='[0,0][900,90]'/><node scrollable='true' bounds='[0,100][1080,900]'>"
    "<node bounds='[0,100][1080,200]'><node text='Tea' bounds='[0,100][400,200]'/>"
    "<node text='Delete' clickable='true' resource-id='delete' "
    "bounds='[800,100][1080,200]'/></node>"
    "<node bounds='[0,200][1080,300]'><node text='Jam' bounds='[0,200][400,300]'/>"
    "<node text='Delete' clickable='true' bounds='[800,200][1080,300]'/></node></node>"
    "<android.widget.Toast text='Saved'/>";

/* Each element's parent, then its groups from the smallest. */
static const char *spell_structure(Arena *arena, const Screen *screen)
{
    GString *text = arena_string(arena);
    for (int i = 0; i < screen->count; i++) {
        g_string_append_printf(text, "%d:", screen->elements[i].parent_id);
        for (const ElementGroup *group = screen->elements[i].group; group; group = group->parent)
            g_string_append_printf(text, " %d-%d", group->first_id, group->last_id);
        g_string_append(text, "; ");
    }
    return text->str;
}

TEST(elements_know_their_parent_and_their_unlisted_containers)
{
    assert_text(
        spell_structure(arena, sources_android(arena, TWO_CARDS)),
        "0: 1-6; 0: 2-6 1-6; 2: 3-4 2-6 1-6; 2: 3-4 2-6 1-6; 2: 5-6 2-6 1-6; 2: 5-6 2-6 1-6; ");
}

TEST(a_copy_outlives_its_original)
{
    Arena *brief = arena_new();
    const Screen *copy = screen_copy(arena, sources_android(brief, TWO_CARDS));
    arena_free(brief);
    const Screen *again = sources_android(arena, TWO_CARDS);
    assert_true(screen_equal(copy, again));
    assert_true(json_equal(screen_to_json(arena, copy), screen_to_json(arena, again)));
    assert_text(spell_structure(arena, copy), spell_structure(arena, again));
}

TEST(a_message_that_has_gone_can_be_kept_once)
{
    Screen *later =
        screen_copy(arena, sources_android(arena, "<android.widget.Toast text='Sent'/>"));
    screen_keep_messages(arena, later, sources_android(arena, TWO_CARDS));
    screen_keep_messages(arena, later, sources_android(arena, TWO_CARDS));
    assert_contains(screen_render(arena, later),
                    "\nA message appeared: \"Saved\"\nA message appeared: \"Sent\"\n");
    assert_int_equal(later->message_count, 2);
}

TEST(a_secret_is_masked_in_a_toast_and_a_test_id)
{
    const Screen *screen =
        sources_read(arena,
                     "<hierarchy><node text='Hi' resource-id='user_blue' bounds='[0,0][90,40]'/>"
                     "<android.widget.Toast text='No blue'/></hierarchy>",
                     SECRETS);
    assert_lacks(json_doc_dump(arena, screen_to_json(arena, screen)), "blue");
    assert_text(screen->messages[0], "No {{secret:COLOUR}}");
    assert_int_equal(screen->secret_rect_count, 1);
}

TEST(nested_labelled_groups_keep_every_label_and_none_grows_without_bound)
{
    enum { DEPTH = 300 };
    GString *nodes = arena_string(arena);
    for (int i = 0; i < DEPTH; i++)
        g_string_append_printf(nodes,
                               "<node text='Group %d %s.' focusable='true' bounds='[0,0][90,40]'>",
                               i, repeat(arena, "x", 500));
    const Screen *screen =
        sources_android(arena, g_string_append(nodes, repeat(arena, "</node>", DEPTH))->str);
    int groups = 0;
    for (int i = 0; i < screen->text_count; i++) {
        assert_in_range(strlen(screen->texts[i]), 1, 30000);
        for (const char *at = screen->texts[i]; (at = strstr(at, "Group")); at++)
            groups++;
    }
    assert_int_equal(groups, DEPTH);
}

TEST(a_code_drawn_as_boxes_in_one_clickable_view_is_masked)
{
    static const char *const codes[] = {"482913", "448844", "a7a7a7"};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        GString *source =
            g_string_append(arena_string(arena), "<hierarchy width='1080' height='1920'><node "
                                                 "clickable='true' bounds='[0,0][600,100]'>");
        for (int box = 0; codes[i][box]; box++)
            g_string_append_printf(source, "<node text='%c' bounds='[%d00,0][%d90,100]'/>",
                                   codes[i][box], box, box);
        const ScreenSecret secrets[] = {{codes[i], "{{secret:CODE}}"}, {0}};
        const Screen *screen =
            sources_read(arena, g_string_append(source, "</node></hierarchy>")->str, secrets);
        assert_list(screen, "1 row '{{secret:CODE}}'\n");
        assert_int_equal(screen->secret_rect_count, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_cannot_forge_a_line_or_a_template_token),
        cmocka_unit_test(a_long_value_is_shortened_and_also_kept_whole),
        cmocka_unit_test(a_secret_is_masked_however_it_is_spaced_or_encoded),
        cmocka_unit_test(a_secret_is_masked_when_the_app_groups_its_characters),
        cmocka_unit_test(a_secret_is_masked_as_json_and_xml_escape_it),
        cmocka_unit_test(a_mask_and_a_broken_escape_stay_as_they_are),
        cmocka_unit_test(a_flood_of_separators_is_searched_in_linear_time),
        cmocka_unit_test(a_secret_is_masked_before_the_text_is_shortened),
        cmocka_unit_test(a_secret_behind_a_dialog_still_has_its_rectangle_reported),
        cmocka_unit_test(a_list_that_is_cut_says_so_and_keeps_its_controls),
        cmocka_unit_test(json_has_null_for_what_is_absent),
        cmocka_unit_test(elements_are_found_by_id_from_one),
        cmocka_unit_test(screens_differ_even_past_where_a_value_is_shortened),
        cmocka_unit_test(the_summary_is_one_line_or_nothing),
        cmocka_unit_test(checks_get_every_text_whole_and_past_the_lists_limit),
        cmocka_unit_test(what_was_typed_is_no_text_for_checks),
        cmocka_unit_test(elements_know_their_parent_and_their_unlisted_containers),
        cmocka_unit_test(a_copy_outlives_its_original),
        cmocka_unit_test(a_message_that_has_gone_can_be_kept_once),
        cmocka_unit_test(a_secret_is_masked_in_a_toast_and_a_test_id),
        cmocka_unit_test(nested_labelled_groups_keep_every_label_and_none_grows_without_bound),
        cmocka_unit_test(a_code_drawn_as_boxes_in_one_clickable_view_is_masked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
