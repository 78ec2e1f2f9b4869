/* The ways in which a request may depart from its standard form, for models that refuse that. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    LLM_ADAPTIVE_THINKING = 1 << 0,
    LLM_NO_FORCED_CHOICE = 1 << 1,
    LLM_MAX_COMPLETION_TOKENS = 1 << 2,
    LLM_NO_REASONING = 1 << 3,
    LLM_NO_REASONING_SUMMARY = 1 << 4,
    LLM_NO_PARALLEL_FLAG = 1 << 5,
    LLM_NO_THINKING = 1 << 6,
    LLM_NO_CACHE_BREAKPOINT = 1 << 7,
} LlmAdaptationFlag;

/* A set of those flags. */
typedef guint LlmAdaptations;

typedef struct {
    LlmAdaptationFlag flag;
    const char *name; /* in AI_PLANNER_ADAPTATIONS */
    /* A pattern for the refusal. Providers reword their errors, so it holds only field names. */
    const char *refusal;
    const char *change; /* completes "requests now ..." */
} LlmAdaptation;

/* Ends with a row of zeros. */
extern const LlmAdaptation llm_adaptations[];

/* Adds those in a list of names separated by commas, which may be NULL. The error continues a
 * sentence that starts with the setting's name. */
bool llm_adaptations_parse(LlmAdaptations *set, const char *names, GError **error);
