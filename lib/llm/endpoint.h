/* The settings, resolved: one model at one address. */
#pragma once

#include "llm/provider.h"
#include "llm/redaction.h"
#include "llm/settings.h"

typedef struct {
    const LlmProvider *provider;
    const char *model;
    const char *url;     /* where requests go; it may hold credentials */
    const char *address; /* the base URL, fit for a log */
    LlmAccess access;
    const GPtrArray *custom_headers;
    gint64 max_tokens;
    gint64 thinking_budget;
    gint64 timeout_seconds;
    LlmAdaptations adaptations; /* those to start with */
    const LlmRedaction *redaction;
} LlmEndpoint;

/* Borrows nothing from `settings`. Fails with INVALID_ARGUMENT, naming the variable. */
const LlmEndpoint *llm_endpoint_resolve(Arena *arena, const LlmSettings *settings, GError **error);
