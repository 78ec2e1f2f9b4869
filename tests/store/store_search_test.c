#include "fixture.h"
#include "store/indexer.h"
#include "store/search.h"

static Pb__SearchDecisionsRequest *query(Arena *arena, const char *words)
{
    Pb__SearchDecisionsRequest *request =
        message_new(arena, &pb__search_decisions_request__descriptor);
    request->query = words;
    return request;
}

/* The step indexes of all matches, read one to a page. */
static const char *found(Store *store, Arena *arena, const char *host,
                         Pb__SearchDecisionsRequest *request)
{
    GError *fault = NULL, **error = &fault;
    GString *steps = arena_string(arena);
    request->page_size = 1;
    do {
        const Pb__SearchDecisionsResponse *page = store_search_decisions(
            store, host ? VIEWER_HOST(host) : VIEWER_SERVICE, arena, request, error);
        assert_ok(page);
        for (size_t i = 0; i < page->n_decisions; i++)
            g_string_append_printf(steps, "%d", page->decisions[i]->step_index);
        request->page_token = page->next_page_token;
    } while (*request->page_token);
    return steps->str;
}

static Store *store_with_decisions(Arena *arena)
{
    Store *store = fixture_store(arena);
    Pb__PlannerDecisionRecord *steps[5];
    for (int i = 0; i < 5; i++)
        steps[i] = fixture_decision(arena, i < 4 ? "t" : "theirs", i + 1);
    steps[0]->rationale = "The Dark theme switch is off; open com.apple.Preferences.";
    steps[0]->user_prompt = "promptonly";
    steps[1]->thinking = "我需要打开深色模式的设置";
    steps[1]->purpose = "Switch on CAFÉ mode";
    steps[2]->expected_outcome = "ダークテーマがオンになる ＷＩＦＩ";
    steps[2]->page = "Display";
    steps[3]->tool_name = "scroll";
    steps[3]->rationale = "⚠️Warning İptal";
    steps[4]->purpose = "dark NOT light";
    Pb__StepVerdict *verdict = message_new(arena, &pb__step_verdict__descriptor);
    *verdict = (Pb__StepVerdict){verdict->base, "t", 2, PB__OUTCOME__OUTCOME_NOT_MET,
                                 PB__JUDGE__JUDGE_HOST};
    REPORT(store, "h", steps[0], steps[1], steps[2], steps[3], verdict);
    REPORT(store, "other", steps[4]);
    return store;
}

TEST(words_of_the_four_texts_are_found_in_any_case_order_and_script)
{
    Store *store = store_with_decisions(arena);
    fixture_index(store);
    const char *cases[][2] = {
        {"dark", "51"},       {"warning iptal", "4"}, {"THEME dark", "1"},    {"switch", "21"},
        {"preferences", "1"}, {"cafe\u0301", "2"},    {"深色模式", "2"},      {"色", "2"},
        {"模深", ""},         {"テーマ", "3"},        {"wifi オン", "3"},     {"promptonly", ""},
        {"dar", ""},          {"dark absent", ""},    {"\"dark\" NOT*", "5"}, {"dark') --", "51"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_text(found(store, arena, NULL, query(arena, cases[i][0])), cases[i][1]);
}

TEST(a_search_is_narrowed_by_tool_page_verdict_and_host)
{
    Store *store = store_with_decisions(arena);
    fixture_index(store);
    Pb__SearchDecisionsRequest *requests[] = {query(arena, ""), query(arena, ""),
                                              query(arena, "switch")};
    requests[0]->tool_name = "scroll";
    requests[1]->page = "Display";
    requests[2]->outcome = PB__OUTCOME__OUTCOME_NOT_MET;
    assert_text(found(store, arena, NULL, requests[0]), "4");
    assert_text(found(store, arena, NULL, requests[1]), "3");
    assert_text(found(store, arena, NULL, requests[2]), "2");
    assert_text(found(store, arena, "h", query(arena, "dark")), "1");
}

TEST(storing_does_not_index_and_a_repeat_is_indexed_once)
{
    Store *store = store_with_decisions(arena);
    assert_text(found(store, arena, NULL, query(arena, "dark")), "");
    fixture_index(store);
    Pb__PlannerDecisionRecord *again = fixture_decision(arena, "theirs", 5);
    again->purpose = "dark NOT light";
    REPORT(store, "other", again);
    assert_int_equal(store_index_decisions(store, error), 0);
}

TEST(only_the_start_of_a_huge_text_is_indexed_and_a_batch_of_them_is_bounded)
{
    enum { HUGE_DECISIONS = 12 };
    Store *store = fixture_store(arena);
    GString *text =
        g_string_append(arena_string(arena), arena_adopt(arena, g_strnfill(1000, 'x'), g_free));
    for (int i = 0; text->len < 200000; i++)
        g_string_append_printf(text, " wörd%dfiller", i);
    g_string_append(text, " last");
    for (int step = 1; step <= HUGE_DECISIONS; step++) {
        Pb__PlannerDecisionRecord *record = fixture_decision(arena, "t", step);
        record->thinking = text->str;
        record->purpose = step == 1 ? "short" : NULL;
        REPORT(store, "h", record);
    }
    assert_in_range(store_index_decisions(store, error), 1, HUGE_DECISIONS - 1);
    fixture_index(store);
    assert_text(found(store, arena, NULL, query(arena, "wörd1234filler short")), "1");
    assert_text(found(store, arena, NULL, query(arena, "last")), "");
}

TEST(a_query_with_no_word_is_refused)
{
    Store *store = fixture_store(arena);
    assert_fault(store_search_decisions(store, VIEWER_HOST("h"), arena, query(arena, ""), error),
                 FAULT_INVALID_ARGUMENT, "query");
    assert_fault(store_search_decisions(store, VIEWER_SERVICE, arena, query(arena, "?!"), error),
                 FAULT_INVALID_ARGUMENT, "query");
}

/* Steps 1 to 4,000. Every other one is "common", and those below 1,500 are "formerly" too. */
static Store *store_with_many_decisions(Arena *arena)
{
    Store *store = fixture_store(arena);
    fixture_query(store, arena,
                  "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4000)"
                  " INSERT INTO planner_decision_log (task_id, step_index, tool_name) SELECT 't', "
                  "i, 'tap' FROM n");
    fixture_query(
        store, arena,
        "INSERT INTO decision_search (task_id, step_index, words) SELECT task_id, step_index, 'any'"
        " || CASE WHEN step_index % 2 = 0 THEN ' common' ELSE '' END"
        " || CASE WHEN step_index % 50 = 0 THEN ' occasional' ELSE '' END"
        " || CASE WHEN step_index % 1000 = 1 THEN ' rare' ELSE '' END"
        " || CASE WHEN step_index <= 1500 THEN ' formerly' ELSE '' END"
        " FROM planner_decision_log ORDER BY step_index");
    return store;
}

/* The pages must have the step `newest` and every `stride`th before it, and no other. */
static void assert_finds_steps(Store *store, Arena *arena, Viewer viewer,
                               Pb__SearchDecisionsRequest *request, int newest, int stride)
{
    GError *fault = NULL, **error = &fault;
    request->page_size = 700;
    int expected = newest;
    do {
        const Pb__SearchDecisionsResponse *page =
            store_search_decisions(store, viewer, arena, request, error);
        assert_ok(page);
        for (size_t i = 0; i < page->n_decisions; i++, expected -= stride)
            assert_int_equal(page->decisions[i]->step_index, expected);
        request->page_token = page->next_page_token;
    } while (*request->page_token);
    assert_true(expected <= 0);
}

TEST(pages_give_every_match_once_and_newest_first_however_common_the_word_is)
{
    Store *store = store_with_many_decisions(arena);
    const struct {
        const char *word;
        int newest, stride;
    } cases[] = {
        {"common", 4000, 2}, {"occasional", 4000, 50}, {"rare", 3001, 1000}, {"formerly", 1500, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_finds_steps(store, arena, VIEWER_SERVICE, query(arena, cases[i].word),
                           cases[i].newest, cases[i].stride);
    }
}

/* The filters are passed by few steps, by many, and by many old ones and no new one. */
TEST(pages_give_every_match_once_and_newest_first_however_narrow_the_filter_is)
{
    Store *store = store_with_many_decisions(arena);
    char *page = arena_printf(arena, "%0200d", 1), *similar_page = arena_printf(arena, "%0200d", 2);
    const char *changes[] = {
        "INSERT INTO task (task_id, host, created_at) VALUES ('t', 'h', 1)",
        "UPDATE planner_decision_log SET tool_name = 'drag' WHERE step_index % 500 = 0",
        arena_printf(arena,
                     "UPDATE planner_decision_log"
                     " SET page = CASE WHEN step_index <= 1500 THEN '%s' ELSE '%s' END"
                     " WHERE step_index <= 1600",
                     page, similar_page),
        "INSERT INTO step_verdict SELECT task_id, step_index, 'not_met', 'host'"
        " FROM planner_decision_log WHERE step_index <= 30",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        fixture_query(store, arena, changes[i]);
    const struct {
        const char *word, *tool_name, *page, *host;
        bool is_not_met;
        int newest, stride;
    } cases[] = {
        {"", "drag", "", NULL, false, 4000, 500},
        {"formerly", "drag", "", "h", false, 1500, 500},
        {"", "", page, NULL, false, 1500, 1},
        {"occasional", "", page, NULL, false, 1500, 50},
        {"", "drag", page, NULL, false, 1500, 500},
        {"common", "tap", "", NULL, true, 30, 2},
        {"rare", "tap", "", "h", false, 3001, 1000},
        {"common", "", "", "other", false, 0, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Pb__SearchDecisionsRequest *request = query(arena, cases[i].word);
        request->tool_name = cases[i].tool_name;
        request->page = cases[i].page;
        if (cases[i].is_not_met)
            request->outcome = PB__OUTCOME__OUTCOME_NOT_MET;
        Viewer viewer = cases[i].host ? VIEWER_HOST(cases[i].host) : VIEWER_SERVICE;
        assert_finds_steps(store, arena, viewer, request, cases[i].newest, cases[i].stride);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_of_the_four_texts_are_found_in_any_case_order_and_script),
        cmocka_unit_test(a_search_is_narrowed_by_tool_page_verdict_and_host),
        cmocka_unit_test(storing_does_not_index_and_a_repeat_is_indexed_once),
        cmocka_unit_test(only_the_start_of_a_huge_text_is_indexed_and_a_batch_of_them_is_bounded),
        cmocka_unit_test(a_query_with_no_word_is_refused),
        cmocka_unit_test(pages_give_every_match_once_and_newest_first_however_common_the_word_is),
        cmocka_unit_test(pages_give_every_match_once_and_newest_first_however_narrow_the_filter_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
