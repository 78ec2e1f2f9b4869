#include "llm/settings.h"

#include "base/fault.h"
#include "http/url.h"
#include "llm/adaptation.h"
#include "llm/custom_headers.h"
#include "llm/provider.h"

#define MOST_TOKENS 1000000

static bool check_provider(const char *name, GError **error)
{
    return llm_provider_find(name, error) != NULL;
}

static bool check_adaptations(const char *names, GError **error)
{
    LlmAdaptations unused = 0;
    return llm_adaptations_parse(&unused, names, error);
}

static bool check_version(const char *version, GError **error)
{
    return g_regex_match_simple("\\A\\d{4}-\\d\\d-\\d\\d\\z", version, G_REGEX_RAW, 0) ||
           FAULT(error, FAULT_INVALID_ARGUMENT, "must be a date such as %s",
                 LLM_DEFAULT_ANTHROPIC_VERSION);
}

static const Setting rows[] = {
    {
        .variable = "AI_PLANNER_PROVIDER",
        .help = "anthropic, openai (Chat Completions, on any compatible server) or "
                "openai-responses; by default, the one whose key or address is set",
        .offset = offsetof(LlmSettings, provider),
        .check = check_provider,
    },
    {
        .variable = "AI_PLANNER_MODEL",
        .help = "the model; each provider has a default",
        .offset = offsetof(LlmSettings, model),
    },
    {
        .variable = "AI_PLANNER_THINKING_BUDGET_TOKENS",
        .help = "turns on an Anthropic model's thinking, with a budget of at least 1024",
        .kind = SETTING_NUMBER,
        .offset = offsetof(LlmSettings, thinking_budget_tokens),
        .maximum = MOST_TOKENS,
    },
    {
        .variable = "AI_PLANNER_MAX_TOKENS",
        .help = "the most tokens in a reply, thinking included",
        .fallback = G_STRINGIFY(LLM_DEFAULT_MAX_TOKENS),
        .kind = SETTING_NUMBER,
        .offset = offsetof(LlmSettings, max_tokens),
        .minimum = 1,
        .maximum = MOST_TOKENS,
    },
    {
        .variable = "AI_PLANNER_TIMEOUT_SECONDS",
        .help = "the timeout for one decision, retries included",
        .fallback = G_STRINGIFY(LLM_DEFAULT_TIMEOUT_SECONDS),
        .kind = SETTING_NUMBER,
        .offset = offsetof(LlmSettings, timeout_seconds),
        .minimum = 1,
        .maximum = 86400,
    },
    {
        .variable = "AI_PLANNER_ADAPTATIONS",
        .help = "changes to the request that the model is known to need, separated by commas; "
                "by default, each is learned from a refusal",
        .offset = offsetof(LlmSettings, adaptations),
        .check = check_adaptations,
    },
    {
        .variable = "ANTHROPIC_API_KEY",
        .help = "the key for Anthropic",
        .kind = SETTING_SECRET,
        .offset = offsetof(LlmSettings, anthropic_api_key),
    },
    {
        .variable = "ANTHROPIC_AUTH_TOKEN",
        .help = "a bearer token in place of that key, for a gateway or Amazon Bedrock",
        .kind = SETTING_SECRET,
        .offset = offsetof(LlmSettings, anthropic_auth_token),
    },
    {
        .variable = "ANTHROPIC_CUSTOM_HEADERS",
        .help = "more headers for Anthropic, as Name: value, one on each line",
        .kind = SETTING_SECRET,
        .has_spaces = true,
        .offset = offsetof(LlmSettings, anthropic_custom_headers),
        .check = llm_custom_headers_check,
    },
    {
        .variable = "ANTHROPIC_BASE_URL",
        .help = "another address for Anthropic's API, without /v1",
        .kind = SETTING_URL,
        .offset = offsetof(LlmSettings, anthropic_base_url),
        .check = url_check,
    },
    {
        .variable = "AI_PLANNER_ANTHROPIC_VERSION",
        .help = "the version of Anthropic's API to ask for",
        .fallback = LLM_DEFAULT_ANTHROPIC_VERSION,
        .offset = offsetof(LlmSettings, anthropic_version),
        .check = check_version,
    },
    {
        .variable = "OPENAI_API_KEY",
        .help = "the key for OpenAI, or for a compatible server",
        .kind = SETTING_SECRET,
        .offset = offsetof(LlmSettings, openai_api_key),
    },
    {
        .variable = "OPENAI_BASE_URL",
        .help = "the address of an OpenAI-compatible server, with its /v1",
        .kind = SETTING_URL,
        .offset = offsetof(LlmSettings, openai_base_url),
        .check = url_check,
    },
    {
        .variable = "OPENAI_CUSTOM_HEADERS",
        .help = "more headers for OpenAI or a compatible server, as Name: value, one on each line",
        .kind = SETTING_SECRET,
        .has_spaces = true,
        .offset = offsetof(LlmSettings, openai_custom_headers),
        .check = llm_custom_headers_check,
    },
    {0},
};

const SettingGroup llm_settings = {"Model", rows};

bool llm_settings_name_a_provider(const LlmSettings *settings)
{
    return settings->provider || settings->anthropic_api_key || settings->anthropic_auth_token ||
           settings->anthropic_base_url || settings->openai_api_key || settings->openai_base_url;
}
