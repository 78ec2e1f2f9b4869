#include "check/check.h"
#include "text_match/text_match.h"

TEST(texts_that_look_the_same_are_the_same)
{
    const char *const pairs[][2] = {
        {"couldn’t", "couldn't"},
        {"“Big” Co", "\"Big\" Co"},
        {"8:30\u202FAM", " 8:30 \n AM "},
        {"9–5", "9-5"},
        {"−3 °C", "-3 °C"},
        {"Loading…", "Loading..."},
        {"Cafe\u0301", "Café"},
        {"Vie\u0302\u0323t", "Việt"},
        {"\u1112\u1161\u11AB", "한"},
        {"ＯＫ", "OK"},
        {"Ver\u00ADsand\u200E", "Versand"},
        {"❤\uFE0F", "❤"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const char *a = pairs[i][0], *b = pairs[i][1];
        assert_text(text_fold(arena, a), text_fold(arena, b));
        assert_true(text_same(a, b, TEXT_SAME_CASE));
        assert_true(text_contains(arena_printf(arena, "Say %s now", a), b));
        assert_true(text_contains(arena_printf(arena, "Say %s now", b), a));
    }
}

TEST(case_counts_only_where_it_is_asked_for)
{
    const char *const pairs[][2] = {
        {"Save", "SAVE"}, {"Straße", "STRASSE"}, {"οδός", "ΟΔΌΣ"}, {"İptal", "iptal"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        assert_true(text_same(pairs[i][0], pairs[i][1], TEXT_ANY_CASE));
        assert_false(text_same(pairs[i][0], pairs[i][1], TEXT_SAME_CASE));
    }
}

TEST(texts_that_look_different_are_different)
{
    const char *const pairs[][2] = {{"cafe", "café"}, {"m²", "m2"},    {"하", "한"},
                                    {"a b", "ab"},    {"Save", "Sav"}, {"か", "が"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        assert_false(text_same(pairs[i][0], pairs[i][1], TEXT_ANY_CASE));
        assert_false(text_contains(pairs[i][0], pairs[i][1]));
        assert_false(text_contains(pairs[i][1], pairs[i][0]));
    }
}

TEST(a_phrase_is_found_as_whole_words)
{
    assert_false(text_contains("15 or 5.50 or 7:05", "5"));
    assert_true(text_contains("15 or 5.", "5"));
    assert_true(text_contains("Whytap™ Pro", "whytap"));
    assert_true(text_contains("删除春季促销页面", "春季促销"));
    assert_false(text_contains("anything", " "));
    assert_false(text_contains(NULL, "a"));
    assert_text(text_spelling(arena, "Call ANA and O’Neil", "o'neil"), "O’Neil");
    assert_text(text_spelling(arena, "ANA or Ana", "Ana"), "Ana");
}

TEST(the_middle_of_a_text_keeps_its_own_spelling)
{
    assert_text(text_between(arena, "IT’S Größe 4 now", "it's ", " NOW"), "Größe 4");
    assert_null(text_between(arena, "Total: ", "Total: ", ""));
    assert_null(text_between(arena, "3 items left over", "", " items left"));
    assert_true(text_is_one_of("Don’t Allow", "ok|don't allow"));
    assert_false(text_is_one_of("allow", "ok|don't allow"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_that_look_the_same_are_the_same),
        cmocka_unit_test(case_counts_only_where_it_is_asked_for),
        cmocka_unit_test(texts_that_look_different_are_different),
        cmocka_unit_test(a_phrase_is_found_as_whole_words),
        cmocka_unit_test(the_middle_of_a_text_keeps_its_own_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
