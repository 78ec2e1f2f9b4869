/* A provider is a wire format: one row of pure functions that write a question and read a
 * completion. To add one, write its row in a file of its own and list it in provider.c. */
#pragma once

#include "base/json_doc.h"
#include "llm/adaptation.h"
#include "llm/toolset.h"

/* All that goes into one request. Every string is valid UTF-8. */
typedef struct {
    const char *model;
    const char *system_prompt; /* NULL for none */
    const char *user_prompt;
    const char *image_type; /* NULL for no image */
    const char *image_base64;
    const LlmTool *tools;
    gint64 max_tokens;
    gint64 thinking_budget; /* 0 for none */
    bool is_second_try;     /* this is the second try, which must give a call */
    LlmAdaptations adaptations;
} LlmQuestion;

typedef enum {
    LLM_ENDED_WHOLE,
    LLM_ENDED_AT_LIMIT, /* ran out of tokens */
    LLM_ENDED_BROKEN,   /* for another reason, its call must not be run */
    LLM_ENDED_DECLINED, /* the model, or a filter, will not do this */
} LlmEnding;

/* What a model said, in no provider's format. Texts are trimmed; what is absent or empty is NULL.
 */
typedef struct {
    const char *text;
    const char *thinking;
    const char *tool; /* of the first call */
    const json_t *arguments;
    LlmEnding ending;
    const char *cause; /* the provider's own words for an ending that is not whole */
} LlmCompletion;

typedef struct {
    guint32 input, output, cached_input;
} LlmTokens;

typedef struct {
    const char *key;     /* NULL for a server that needs none */
    const char *token;   /* a bearer token, which takes the key's place; may be NULL */
    const char *version; /* of the API, for a provider that asks for it */
} LlmAccess;

/* Whose keys and addresses a provider uses. */
typedef struct {
    const char *key_variable, *url_variable, *headers_variable;
    size_t key_offset, url_offset, headers_offset; /* within LlmSettings */
    const char *token_variable; /* NULL if it takes no bearer token but its key */
    size_t token_offset;
    const char *own_url;
    const char *default_model;
} LlmVendor;

typedef struct {
    const char *name;
    const LlmVendor *vendor;
    const char *path;             /* added to the base URL */
    gint64 least_thinking_budget; /* in tokens */

    void (*add_headers)(GPtrArray *headers, Arena *arena, const LlmAccess *access,
                        const LlmQuestion *question);
    json_t *(*write)(Arena *arena, const LlmQuestion *question);
    /* False if the document holds no completion at all. */
    bool (*read)(LlmCompletion *completion, Arena *arena, const json_t *document);
    LlmTokens (*count)(const json_t *usage);
} LlmProvider;

extern const LlmProvider llm_anthropic, llm_openai_chat, llm_openai_responses;

/* The error continues a sentence that starts with the setting's name. */
const LlmProvider *llm_provider_find(const char *name, GError **error);

/* Whether the request's tool choice should rule out a reply without a call. */
bool llm_question_forces(const LlmQuestion *question);
