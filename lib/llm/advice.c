#include "llm/advice.h"

/* The first row whose pattern is in the reason applies. $KEY and $URL stand for the variables. */
static const struct {
    const char *pattern;
    const char *advice;
} rows[] = {
    {"^timed out", "raise AI_PLANNER_TIMEOUT_SECONDS if it needs longer"},
    {"^(?!HTTP).*certificate",
     "check $URL, and that the system trusts the authority of its certificate"},
    {"^(?!HTTP)", "check that its server is running and that $URL is right"},
    {"^HTTP 40[13]", "check $KEY"},
    {"^HTTP 402|quota|spend|credit|billing", "check the billing and limits of the key's account"},
    {"^HTTP 404", "check AI_PLANNER_MODEL and $URL"},
    {"reasoning_effort|/responses", "try AI_PLANNER_PROVIDER=openai-responses"},
    {"max_\\w*tokens|context", "check AI_PLANNER_MAX_TOKENS and the model's context size"},
    {"^HTTP 3|^HTTP 2\\d\\d, but", "check $URL and AI_PLANNER_PROVIDER"},
    {"^HTTP (408|409|429|5)", "try again later, or set AI_PLANNER_MODEL to another model"},
    {"", "check that AI_PLANNER_MODEL names a model that this server has, and that can call tools"},
};

const char *llm_advise(Arena *arena, const LlmVendor *vendor, const char *reason)
{
    size_t row = 0;
    while (row + 1 < G_N_ELEMENTS(rows) && !g_regex_match_simple(rows[row].pattern, reason, 0, 0))
        row++;
    GString *advice = g_string_append(arena_string(arena), rows[row].advice);
    g_string_replace(advice, "$KEY", vendor->key_variable, 0);
    g_string_replace(advice, "$URL", vendor->url_variable, 0);
    return advice->str;
}
