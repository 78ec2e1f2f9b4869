/* From the environment to a provider. Nothing here sends a request. */
#include "llm/scripted_model.h"

#define LOCAL "http://127.0.0.1:8080"

/* `variables` is "NAME=value NAME=value". */
static const char *describe(Arena *arena, const char *variables, GError **error)
{
    g_auto(GStrv) environment = g_strsplit(variables, " ", -1);
    LlmSettings settings = {0};
    for (const Setting *row = llm_settings.rows; row->help; row++) {
        if (!setting_resolve(&settings, arena, row, NULL, environment, error))
            return NULL;
    }
    const Llm *llm = scripted_llm(arena, settings, error);
    return llm ? llm_describe(llm) : NULL;
}

TEST(the_provider_follows_from_the_keys_and_addresses)
{
    static const char *const rows[][2] = {
        {"ANTHROPIC_API_KEY=a", "claude-sonnet-5-6 (anthropic) at https://api.anthropic.com"},
        {"OPENAI_API_KEY=o", "gpt-5.6-terra (openai-responses) at https://api.openai.com/v1"},
        {"OPENAI_API_KEY=o OPENAI_BASE_URL=https://api.openai.com/v1/", "(openai-responses)"},
        {"OPENAI_API_KEY=o OPENAI_BASE_URL=" LOCAL, "(openai)"},
        {"OPENAI_BASE_URL=" LOCAL " AI_PLANNER_MODEL=small", "small (openai) at " LOCAL},
        {"ANTHROPIC_AUTH_TOKEN=t", "(anthropic) at https://api.anthropic.com"},
        {"ANTHROPIC_AUTH_TOKEN=t OPENAI_BASE_URL=" LOCAL, "(openai)"},
        {"ANTHROPIC_BASE_URL=" LOCAL, "(anthropic) at " LOCAL},
        {"ANTHROPIC_BASE_URL=" LOCAL " OPENAI_API_KEY=o", "(openai-responses)"},
        {"ANTHROPIC_API_KEY=a OPENAI_API_KEY=o", "(anthropic)"},
        {"ANTHROPIC_API_KEY=a OPENAI_API_KEY=o AI_PLANNER_PROVIDER=openai", "(openai)"},
        {"OPENAI_BASE_URL=http://u:p@127.0.0.1:8080/v1?k=v", "at " LOCAL "/v1"},
        {"OPENAI_BASE_URL=" LOCAL " AI_PLANNER_THINKING_BUDGET_TOKENS=5", "(openai)"},
        {"ANTHROPIC_API_KEY=a AI_PLANNER_THINKING_BUDGET_TOKENS=1024", "(anthropic)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_contains(describe(arena, rows[i][0], error), rows[i][1]);
}

TEST(a_wrong_setting_is_refused_by_name)
{
    static const char *const rows[][2] = {
        {"AI_PLANNER_MODEL=m", "set ANTHROPIC_API_KEY or OPENAI_API_KEY, or OPENAI_BASE_URL"},
        {"AI_PLANNER_PROVIDER=acme", "AI_PLANNER_PROVIDER must be one of anthropic, openai, "},
        {"AI_PLANNER_PROVIDER=anthropic OPENAI_API_KEY=o", "needs ANTHROPIC_API_KEY"},
        {"OPENAI_BASE_URL=https://api.openai.com/v1", "needs OPENAI_API_KEY"},
        {"OPENAI_BASE_URL=localhost:8080", "OPENAI_BASE_URL must be a URL"},
        {"OPENAI_CUSTOM_HEADERS=A:b\nsecret", "OPENAI_CUSTOM_HEADERS must have one"},
        {"OPENAI_CUSTOM_HEADERS=A:b\rC:d", "line 1 is not one"},
        {"ANTHROPIC_CUSTOM_HEADERS=Content-Length:1", "must not set Content-Length"},
        {"AI_PLANNER_MAX_TOKENS=0", "AI_PLANNER_MAX_TOKENS must be a whole number"},
        {"AI_PLANNER_TIMEOUT_SECONDS=soon", "AI_PLANNER_TIMEOUT_SECONDS must be a whole number"},
        {"AI_PLANNER_ADAPTATIONS=no-thinking,x", "AI_PLANNER_ADAPTATIONS must list some of"},
        {"AI_PLANNER_ANTHROPIC_VERSION=new", "AI_PLANNER_ANTHROPIC_VERSION must be a date"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_fault(describe(arena, rows[i][0], error), FAULT_INVALID_ARGUMENT, rows[i][1]);
}

TEST(a_budget_under_1024_is_refused_at_start_up)
{
    assert_fault(
        describe(arena, "ANTHROPIC_API_KEY=a AI_PLANNER_THINKING_BUDGET_TOKENS=1023", error),
        FAULT_INVALID_ARGUMENT, "AI_PLANNER_THINKING_BUDGET_TOKENS must be at least 1024");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_provider_follows_from_the_keys_and_addresses),
        cmocka_unit_test(a_wrong_setting_is_refused_by_name),
        cmocka_unit_test(a_budget_under_1024_is_refused_at_start_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
