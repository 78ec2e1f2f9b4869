#include "llm/error_advice.h"

/* Providers give no code for some causes, so their own words are searched. */
static bool provider_mentions(const LlmReply *reply, const char *pattern)
{
    return g_regex_match_simple(pattern, reply->reason, 0, 0);
}

/* $KEY, $URL and $HEADERS stand for the vendor's variables. */
static const char *advice_for(const LlmReply *reply)
{
    if (reply->breakdown == LLM_TIMED_OUT)
        return "raise AI_PLANNER_TIMEOUT_SECONDS if it needs longer";
    if (reply->breakdown == LLM_BAD_CERTIFICATE)
        return "check $URL, and that the system trusts the authority of its certificate";
    if (reply->breakdown == LLM_UNREACHABLE)
        return "check that its server is running and that $URL is right";

    long status = reply->status;
    if (provider_mentions(reply, "anthropic-workspace-id"))
        return "set $HEADERS to \"anthropic-workspace-id: ID\", with the id of a workspace that "
               "the "
               "key may use";
    if (status == 401 || status == 403)
        return "check $KEY";
    if (status == 402 || provider_mentions(reply, "quota|spend|credit|billing"))
        return "check the billing and limits of the key's account";
    if (status == 404)
        return "check AI_PLANNER_MODEL and $URL";
    if (provider_mentions(reply, "reasoning_effort|/responses"))
        return "try AI_PLANNER_PROVIDER=openai-responses";
    if (provider_mentions(reply, "max_\\w*tokens|context"))
        return "check AI_PLANNER_MAX_TOKENS and the model's context size";
    if (status / 100 == 3 || reply->breakdown == LLM_WRONG_FORMAT)
        return "check $URL and AI_PLANNER_PROVIDER";
    if (status == 408 || status == 409 || status == 429 || status >= 500)
        return "try again later, or set AI_PLANNER_MODEL to another model";
    return "check that AI_PLANNER_MODEL names a model that this server has, and that can call "
           "tools";
}

const char *llm_advise(Arena *arena, const LlmEndpoint *endpoint, const LlmReply *reply)
{
    const LlmVendor *vendor = endpoint->provider->vendor;
    const char *key = endpoint->access.token ? vendor->token_variable : vendor->key_variable;
    GString *advice = g_string_append(arena_string(arena), advice_for(reply));
    g_string_replace(advice, "$KEY", key, 0);
    g_string_replace(advice, "$HEADERS", vendor->headers_variable, 0);
    g_string_replace(advice, "$URL", vendor->url_variable, 0);
    return advice->str;
}
