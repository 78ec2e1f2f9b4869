#include "llm/adaptation.h"

#include "base/fault.h"

const LlmAdaptation llm_adaptations[] = {
    {LLM_ADAPTIVE_THINKING, "adaptive-thinking", "thinking\\.type|budget_tokens|adaptive",
     "ask for adaptive thinking in place of a budget"},
    {LLM_NO_FORCED_CHOICE, "no-forced-choice", "tool[_ ]choice",
     "insist on a tool call in words only"},
    {LLM_MAX_COMPLETION_TOKENS, "max-completion-tokens", "max_(completion_)?tokens",
     "send max_completion_tokens in place of max_tokens"},
    {LLM_NO_REASONING, "no-reasoning", "reasoning_effort", "send reasoning_effort \"none\""},
    {LLM_NO_REASONING_SUMMARY, "no-reasoning-summary", "reasoning",
     "ask for no summary of the reasoning"},
    {LLM_NO_PARALLEL_FLAG, "no-parallel-flag", "parallel_tool_calls",
     "leave out parallel_tool_calls"},
    {LLM_NO_THINKING, "no-thinking", "enable_thinking", "send enable_thinking false"},
    {LLM_NO_CACHE_BREAKPOINT, "no-cache-breakpoint", "prompt_cache_|developer",
     "leave caching to the server"},
    {0},
};

static bool add(LlmAdaptations *set, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const LlmAdaptation *row = llm_adaptations; row->name; row++) {
        if (g_str_equal(row->name, name)) {
            *set |= row->flag;
            return true;
        }
        g_string_append_printf(known, "%s, ", row->name);
    }
    return FAULT(error, FAULT_INVALID_ARGUMENT, "must list some of %snot \"%s\"", known->str, name);
}

bool llm_adaptations_parse(LlmAdaptations *set, const char *names, GError **error)
{
    g_auto(GStrv) list = g_strsplit(names ? names : "", ",", -1);
    for (char **name = list; *name; name++) {
        if (!add(set, g_strstrip(*name), error))
            return false;
    }
    return true;
}
