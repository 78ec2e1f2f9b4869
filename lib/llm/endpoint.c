#include "llm/endpoint.h"

#include "base/fault.h"
#include "base/text.h"
#include "http/url.h"
#include "llm/custom_headers.h"

#include <string.h>

static const char *key_of(const LlmVendor *vendor, const LlmSettings *settings)
{
    return G_STRUCT_MEMBER(const char *, settings, vendor->key_offset);
}

static const char *token_of(const LlmVendor *vendor, const LlmSettings *settings)
{
    if (!vendor->token_variable)
        return NULL;
    return G_STRUCT_MEMBER(const char *, settings, vendor->token_offset);
}

static const char *url_of(const LlmVendor *vendor, const LlmSettings *settings)
{
    const char *url = G_STRUCT_MEMBER(const char *, settings, vendor->url_offset);
    return url ? url : vendor->own_url;
}

static bool at_own_address(const LlmVendor *vendor, const LlmSettings *settings)
{
    g_autoptr(GUri) given = g_uri_parse(url_of(vendor, settings), G_URI_FLAGS_ENCODED, NULL);
    g_autoptr(GUri) own = g_uri_parse(vendor->own_url, G_URI_FLAGS_ENCODED, NULL);
    return g_ascii_strcasecmp(g_uri_get_host(given), g_uri_get_host(own)) == 0;
}

/* A key counts for more than an address, and between equals Anthropic comes first. */
static const LlmProvider *choose_provider(const LlmSettings *settings, GError **error)
{
    if (!llm_settings_name_a_provider(settings))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "no model is set up: set ANTHROPIC_API_KEY or OPENAI_API_KEY, or "
                          "OPENAI_BASE_URL for a local server");
    if (settings->provider) {
        const LlmProvider *named = llm_provider_find(settings->provider, error);
        if (!named)
            g_prefix_error(error, "AI_PLANNER_PROVIDER ");
        return named;
    }
    if (settings->anthropic_api_key || (settings->anthropic_base_url && !settings->openai_api_key))
        return &llm_anthropic;
    /* Other tools read ANTHROPIC_AUTH_TOKEN too, so it does not overrule what is set for OpenAI. */
    if (!settings->openai_api_key && !settings->openai_base_url)
        return &llm_anthropic;
    /* OpenAI's own models call tools and reason at once only through Responses. */
    return at_own_address(llm_openai_chat.vendor, settings) ? &llm_openai_responses
                                                            : &llm_openai_chat;
}

static bool check_settings(const LlmProvider *provider, const LlmSettings *settings, GError **error)
{
    const LlmVendor *vendor = provider->vendor;
    if (!key_of(vendor, settings) && !token_of(vendor, settings) &&
        at_own_address(vendor, settings))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the provider %s needs %s, or %s for a server that takes no key",
                     provider->name, vendor->key_variable, vendor->url_variable);

    gint64 budget = settings->thinking_budget_tokens;
    if (budget > 0 && budget < provider->least_thinking_budget)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "AI_PLANNER_THINKING_BUDGET_TOKENS must be at least %" G_GINT64_FORMAT
                     " for the provider %s, not %" G_GINT64_FORMAT,
                     provider->least_thinking_budget, provider->name, budget);
    return true;
}

static gint64 or_default(gint64 value, gint64 fallback)
{
    return value > 0 ? value : fallback;
}

static const char *copy_or_default(Arena *arena, const char *value, const char *fallback)
{
    return value ? text_mend(arena, value, strlen(value)) : fallback;
}

const LlmEndpoint *llm_endpoint_resolve(Arena *arena, const LlmSettings *settings, GError **error)
{
    const LlmProvider *provider = choose_provider(settings, error);
    if (!provider || !check_settings(provider, settings, error))
        return NULL;

    const LlmVendor *vendor = provider->vendor;
    LlmEndpoint *endpoint = ARENA_NEW(arena, LlmEndpoint, 1);
    *endpoint = (LlmEndpoint){
        .provider = provider,
        .model = copy_or_default(arena, settings->model, vendor->default_model),
        .url = url_join(arena, url_of(vendor, settings), provider->path),
        .address = url_for_display(arena, url_of(vendor, settings)),
        .access.key = arena_strdup(arena, key_of(vendor, settings)),
        .access.token = arena_strdup(arena, token_of(vendor, settings)),
        .custom_headers = llm_custom_headers_parse(
            arena, G_STRUCT_MEMBER(const char *, settings, vendor->headers_offset)),
        .access.version =
            copy_or_default(arena, settings->anthropic_version, LLM_DEFAULT_ANTHROPIC_VERSION),
        .max_tokens = or_default(settings->max_tokens, LLM_DEFAULT_MAX_TOKENS),
        .thinking_budget = settings->thinking_budget_tokens,
        .timeout_seconds = or_default(settings->timeout_seconds, LLM_DEFAULT_TIMEOUT_SECONDS),
        .redaction = llm_redaction_new(arena, settings),
    };
    if (llm_adaptations_parse(&endpoint->adaptations, settings->adaptations, error))
        return endpoint;
    g_prefix_error(error, "AI_PLANNER_ADAPTATIONS ");
    return NULL;
}
