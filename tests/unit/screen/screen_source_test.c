#include "sources.h"

#include "base/file.h"
#include "screen/rect.h"

static const char SAMPLE[] = "<?xml version='1.0' encoding='UTF-16'?>\r\n<hierarchy>\r\n"
                             "<node text='é 🙂' bounds='[0,0][90,40]'/>\r\n</hierarchy>\r\n";

static Screen *parse(Arena *arena, const char *source, GError **error)
{
    const char *spelled = sources_spell(arena, source);
    return screen_parse(arena, spelled, strlen(spelled), NULL, error);
}

static const char *nest(Arena *arena, int depth, int leaves)
{
    GString *source = g_string_append(arena_string(arena), "<hierarchy>");
    for (int i = 1; i < depth; i++)
        g_string_append(source, "<node bounds='[0,0][900,900]'>");
    for (int i = 0; i < leaves; i++)
        g_string_append_printf(source, "<node text='x' clickable='true' bounds='[0,%d][90,900]'/>",
                               i % 800);
    for (int i = 1; i < depth; i++)
        g_string_append(source, "</node>");
    return g_string_append(source, "</hierarchy>")->str;
}

TEST(whatever_a_text_holds_the_rest_is_listed)
{
    static const char *const cases[][2] = {
        {"ok &#55357;&#56832;", "ok 😀"},
        {"&#xD83D;&#xDE00;", "😀"},
        {"x &#55357;", "x \uFFFD"},
        {"&#0;a\x01 &#99999999999;", "\uFFFDa\uFFFD \uFFFD"},
        {"a\xff z", "a\uFFFD z"},
        {"1 < 2 > 0", "1 < 2 > 0"},
        {"R&D &nbsp; &amp; &#x;", "R&D &nbsp; & &#x;"},
        {"say 'hi' to <b>me</b>", "say \"hi\" to <b>me</b>"},
        {"<a href='x'><b>go</b></a>", "<a href=\"x\"><b>go</b></a>"},
        {"5'> 4", "5\"> 4"},
        {"<!-- ]]> <?", "<!-- ]]> <?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Screen *screen = sources_android(
            arena,
            arena_printf(
                arena,
                "<node text='%s' bounds='[0,0][90,40]'/><node text='next' bounds='[0,40][90,80]'/>",
                cases[i][0]));
        assert_int_equal(screen->count, 2);
        assert_text(screen->elements[0].label, cases[i][1]);
    }
}

TEST(whatever_a_class_is_called_its_node_is_listed)
{
    static const char *const names[] = {"a.Outer$1", "1st view", "a.List<Row>", "a&b", "视图😀", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *nodes =
            arena_printf(arena, "<%s class='%s' text='Hi' text='again' bounds='[0,0][90,40]'></%s>",
                         names[i], names[i], names[i]);
        assert_list(sources_android(arena, nodes), "1 text 'Hi'\n");
    }
}

TEST(a_saved_source_reads_the_same_in_utf8_and_utf16)
{
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    const char *path = check_file(arena, "source.xml", "");
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        const char *text = arena_printf(arena, "\uFEFF%s", SAMPLE);
        gsize size = 0;
        g_autofree char *bytes = g_convert(text, -1, encodings[i], "UTF-8", NULL, &size, NULL);
        assert_ok(file_write(path, bytes, (gssize)size, error));
        const char *source = file_read_text(arena, path, SCREEN_LARGEST_MIB, error);
        assert_ok(source);
        assert_list(sources_read(arena, source, NULL), "1 text 'é 🙂'\n");
    }
}

TEST(appiums_reply_is_unwrapped)
{
    json_t *reply = json_doc_adopt(arena, json_pack("{s:s}", "value", SAMPLE));
    const char *text = json_doc_dump(arena, reply);
    const Screen *screen = screen_parse(arena, text, strlen(text), NULL, error);
    assert_ok(screen);
    assert_list(screen, "1 text 'é 🙂'\n");
}

TEST(what_a_terminal_printed_around_a_dump_is_dropped)
{
    const char *source = arena_printf(arena, "$ adb exec-out\n%sDumped to: /dev/tty", SAMPLE);
    assert_list(sources_read(arena, source, NULL), "1 text 'é 🙂'\n");
}

TEST(entities_are_never_expanded)
{
    const char *source = "<!DOCTYPE hierarchy [<!ENTITY a 'boom'>]>"
                         "<hierarchy><node text='&a;' bounds='[0,0][90,40]'/></hierarchy>";
    assert_list(sources_read(arena, source, NULL), "1 text '&a;'\n");
}

TEST(what_is_no_page_source_is_refused_with_the_reason)
{
    static const char *const cases[][2] = {
        {" \n", "is empty"},
        {"hello", "no page source"},
        {"<!DOCTYPE html><html lang=en><body>Hi", "HTML has no rectangles"},
        {"{'value': '<html><body/></html>'}", "HTML has no rectangles"},
        {"<plist/>", "not a page source"},
        {"{'value': {'error': 'invalid session id'}}", "error reply from Appium"},
        {"{'platformName': 'iOS'}", "this JSON is neither"},
        {"{\n'value': '<hier", "line 2"},
        {"<hierarchy>\n<node/>\n<node text='a", "line 3: the page source is cut off"},
        {"<hierarchy>\n<node text='1 < 2'/>", "line 2: the page source is cut off"},
        {"<hierarchy/>\n<hierarchy/>", "line 2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fault(parse(arena, cases[i][0], error), FAULT_INVALID_ARGUMENT, cases[i][1]);
}

TEST(a_source_cut_anywhere_is_refused)
{
    for (size_t size = 0; size < strlen(SAMPLE) - strlen("\r\n"); size++)
        assert_null(parse(arena, arena_copy(arena, SAMPLE, size), NULL));
}

TEST(a_source_too_large_or_too_deep_is_refused)
{
    size_t size = ((size_t)32 << 20) + 1;
    assert_fault(screen_parse(arena, arena_alloc(arena, size, 1), size, NULL, error),
                 FAULT_INVALID_ARGUMENT, "32 MiB");
    assert_fault(parse(arena, nest(arena, 2001, 1), error), FAULT_INVALID_ARGUMENT, "2,000 levels");
    assert_ok(parse(arena, nest(arena, 2000, 1), error));
}

TEST(a_wide_and_deep_source_is_read)
{
    const Screen *screen = parse(arena, nest(arena, 1000, 50000), error);
    assert_ok(screen);
    assert_true(screen->count > 0);
}

static void mutate(GString *source, GRand *random)
{
    static const char *const pieces[] = {"<", ">",           "\"",   "&", "&#",      "/",
                                         "-", "99999999999", "\xF0", " ", "</node>", "<node>"};
    gssize at = g_rand_int_range(random, 0, (gint32)source->len);
    if (g_rand_boolean(random))
        g_string_insert(source, at, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    else
        source->str[at] = (char)g_rand_int_range(random, 0, 128);
}

static void assert_within_bounds(const Screen *screen)
{
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *element = &screen->elements[i];
        assert_true(rect_encloses((Rect){0, 0, screen->width, screen->height}, element->rect));
        assert_true(rect_holds(element->rect, element->touch));
    }
}

TEST(a_mutated_source_is_refused_or_stays_inside_the_screen)
{
    static const char *const seeds[] = {
        "<hierarchy width='400' height='800'><node scrollable='true' bounds='[0,0][400,800]'>"
        "<node clickable='true' bounds='[0,-10][400,90]'><node text='a' bounds='[5,5][90,40]'/>"
        "<node checkable='true' clickable='true' bounds='[150,0][450,90]'/></node></node>"
        "<KeyboardView bounds='[0,60][400,500]'/></hierarchy>",
        "<AppiumAUT><Application width='390' height='844'><Table y='-5' width='390' height='900'>"
        "<Cell label='a' y='20.5' width='390' height='44'><Switch x='9' y='30' width='51' "
        "height='31'/></Cell></Table><Toolbar width='390' height='40'/></Application></AppiumAUT>",
        "{'url':'a','width':390,'height':844,'items':[{'role':'select','options':['a'],"
        "'box':{'left':-5,'top':10,'right':500,'bottom':40},'touch':{'x':20,'y':20}}]}",
    };
    GRand *random = arena_adopt(arena, g_rand_new_with_seed(1), (GDestroyNotify)g_rand_free);
    for (int round = 0; round < 6000; round++) {
        g_autoptr(Arena) scratch = arena_new();
        GString *source = arena_string(scratch);
        g_string_append(source, sources_spell(scratch, seeds[round % G_N_ELEMENTS(seeds)]));
        for (int changes = g_rand_int_range(random, 1, 5); changes > 0; changes--)
            mutate(source, random);
        const Screen *screen = screen_parse(scratch, source->str, source->len, NULL, NULL);
        if (screen) {
            assert_within_bounds(screen);
            assert_true(g_utf8_validate(screen_render(scratch, screen), -1, NULL));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_a_text_holds_the_rest_is_listed),
        cmocka_unit_test(whatever_a_class_is_called_its_node_is_listed),
        cmocka_unit_test(a_saved_source_reads_the_same_in_utf8_and_utf16),
        cmocka_unit_test(appiums_reply_is_unwrapped),
        cmocka_unit_test(what_a_terminal_printed_around_a_dump_is_dropped),
        cmocka_unit_test(entities_are_never_expanded),
        cmocka_unit_test(what_is_no_page_source_is_refused_with_the_reason),
        cmocka_unit_test(a_source_cut_anywhere_is_refused),
        cmocka_unit_test(a_source_too_large_or_too_deep_is_refused),
        cmocka_unit_test(a_wide_and_deep_source_is_read),
        cmocka_unit_test(a_mutated_source_is_refused_or_stays_inside_the_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
