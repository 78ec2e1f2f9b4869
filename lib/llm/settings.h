/* Which model to ask, and how. Both programs offer these settings. */
#pragma once

#include "cli/setting.h"

/* These also stand in for a member that is 0 or NULL. */
#define LLM_DEFAULT_MAX_TOKENS 8192
#define LLM_DEFAULT_TIMEOUT_SECONDS 300
#define LLM_DEFAULT_ANTHROPIC_VERSION "2023-06-01"

typedef struct {
    const char *provider;
    const char *model;
    gint64 thinking_budget_tokens; /* 0 for none */
    gint64 max_tokens;
    gint64 timeout_seconds;  /* for one decision, retries included */
    const char *adaptations; /* names, separated by commas */
    const char *anthropic_api_key;
    const char *anthropic_auth_token;
    const char *anthropic_base_url;
    const char *anthropic_custom_headers;
    const char *anthropic_version;
    const char *openai_api_key;
    const char *openai_base_url;
    const char *openai_custom_headers;
} LlmSettings;

/* Fills an LlmSettings. */
extern const SettingGroup llm_settings;

/* Whether anything in `settings` points at a provider. */
bool llm_settings_name_a_provider(const LlmSettings *settings);
