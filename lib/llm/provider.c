#include "llm/provider.h"

#include "base/fault.h"

static const LlmProvider *const providers[] = {
    &llm_anthropic,
    &llm_openai_chat,
    &llm_openai_responses,
};

const LlmProvider *llm_provider_find(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(providers); i++) {
        if (g_str_equal(providers[i]->name, name))
            return providers[i];
        g_string_append_printf(known, "%s, ", providers[i]->name);
    }
    return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "must be one of %snot \"%s\"", known->str,
                      name);
}

bool llm_question_forces(const LlmQuestion *question)
{
    return question->is_second_try && !(question->adaptations & LLM_NO_FORCED_CHOICE);
}
