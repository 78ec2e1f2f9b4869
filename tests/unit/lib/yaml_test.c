#include "check/check.h"
#include "yaml/node.h"

#define assert_refused(text, words) \
    assert_fault(yaml_parse(arena, text, error), FAULT_INVALID_ARGUMENT, words)

TEST(a_scalar_is_the_text_that_was_written)
{
    const YamlNode *root = yaml_parse(
        arena, "---\na: 007\nb: &x no\r\nc: *x # note\nd: 1.10\ne: 'null'\n---\n", error);
    assert_ok(root);
    const char *const pairs[][2] = {
        {"a", "007"}, {"b", "no"}, {"c", "no"}, {"d", "1.10"}, {"e", "null"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const char *text = NULL;
        assert_ok(yaml_read_text(&text, yaml_get(root, pairs[i][0]), error));
        assert_text(text, pairs[i][1]);
        assert_int_equal(yaml_get(root, pairs[i][0])->line, i + 2);
    }
}

TEST(what_could_be_misread_is_refused_with_its_line)
{
    assert_refused("a: 1\na: 2", "line 2: this key is there twice");
    assert_refused("a: 1\nb: {{item}}", "line 2: a text that starts with {{ needs quotes");
    assert_refused("a: 1\nb: !important", "line 2: a text that starts with !");
    assert_refused("a: *star", "line 1: no anchor");
    assert_refused("a: \"x\\0y\"", "line 1: a text cannot hold NUL");
    assert_refused("a: 1\n---\nb: 2", "line 3: a second document");
    assert_refused("a:\n\t- b", "line 2: this is not YAML");
    assert_refused("a: 1\nb: \x01", "line 2: this is not YAML");
    assert_refused("# nothing\n", "the file is empty");
    const char *text;
    assert_fault(yaml_read_text(&text, yaml_get(yaml_parse(arena, "a: #1", error), "a"), error),
                 FAULT_INVALID_ARGUMENT, "line 1: a has no value");
}

TEST(depth_and_aliases_are_bounded)
{
    assert_refused(g_strdelimit(arena_printf(arena, "%500s", ""), " ", '['),
                   "nested more than 16 deep");
    GString *bomb = g_string_append(arena_string(arena), "k0: &k0 [x, x]\n");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(bomb, "k%d: &k%d [*k%d, *k%d]\n", i, i, i - 1, i - 1);
    assert_refused(bomb->str, "too large");
}

TEST(any_text_reads_back_as_it_was_written)
{
    const char *const pieces[] = {"a",
                                  "no",
                                  "~",
                                  " ",
                                  "\n",
                                  "\r",
                                  "\t",
                                  ":",
                                  "#",
                                  "'",
                                  "\"",
                                  "{{",
                                  "-",
                                  "7",
                                  "é",
                                  "🐕",
                                  "\\",
                                  "\x01",
                                  "\xc2\x85",
                                  "\xe2\x80\xa8",
                                  "\xef\xbb\xbf",
                                  "null",
                                  "*",
                                  "!"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        GString *text = arena_string(arena);
        for (int count = g_rand_int_range(random, 0, 5); count > 0; count--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        const json_t *value = json_doc_adopt(arena, json_pack("{ss}", "text", text->str));
        const char *back = NULL;
        assert_ok(yaml_read_text(
            &back, yaml_get(yaml_parse(arena, yaml_write(arena, value), error), "text"), error));
        assert_text(back, text->str);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scalar_is_the_text_that_was_written),
        cmocka_unit_test(what_could_be_misread_is_refused_with_its_line),
        cmocka_unit_test(depth_and_aliases_are_bounded),
        cmocka_unit_test(any_text_reads_back_as_it_was_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
