#include "llm/redaction.h"

#include "base/json_doc.h"
#include "http/url.h"
#include "llm/custom_headers.h"

#include <string.h>

#define MARK "[redacted]"

enum { SHORTEST_REAL_KEY = 12 };

struct LlmRedaction {
    GPtrArray *secrets; /* longest first, since one may hold another */
};

/* Adds the secret in each spelling that an echo may have: plain, in a URL and in JSON. */
static void add(GPtrArray *secrets, Arena *arena, const char *secret)
{
    if (!secret || !*secret)
        return;
    const char *quoted = json_doc_dump(arena, json_doc_adopt(arena, json_doc_string(secret)));
    if (g_utf8_validate(secret, -1, NULL))
        g_ptr_array_add(secrets, arena_strdup(arena, secret));
    g_ptr_array_add(secrets, (char *)url_escape(arena, secret));
    g_ptr_array_add(secrets, arena_copy(arena, quoted + 1, strlen(quoted) - 2));
}

static void add_url(GPtrArray *secrets, Arena *arena, const char *url)
{
    const GPtrArray *found = url ? url_secrets(arena, url, 1) : NULL;
    for (guint i = 0; found && i < found->len; i++)
        add(secrets, arena, found->pdata[i]);
}

/* A value such as "Bearer KEY" may be echoed without its first word. */
static void add_headers(GPtrArray *secrets, Arena *arena, const char *text)
{
    const GPtrArray *headers = llm_custom_headers_parse(arena, text);
    for (guint i = 0; i < headers->len; i++) {
        const char *value = g_strchug(arena_strdup(arena, strchr(headers->pdata[i], ':') + 1));
        const char *space = strrchr(value, ' ');
        add(secrets, arena, value);
        add(secrets, arena, space ? space + 1 : NULL);
    }
}

static int longest_first(const void *left, const void *right)
{
    return (int)strlen(*(char *const *)right) - (int)strlen(*(char *const *)left);
}

const LlmRedaction *llm_redaction_new(Arena *arena, const LlmSettings *settings)
{
    LlmRedaction *redaction = ARENA_NEW(arena, LlmRedaction, 1);
    redaction->secrets = arena_list(arena);
    add(redaction->secrets, arena, settings->anthropic_api_key);
    add(redaction->secrets, arena, settings->openai_api_key);
    add(redaction->secrets, arena, settings->anthropic_auth_token);
    add_headers(redaction->secrets, arena, settings->anthropic_custom_headers);
    add_headers(redaction->secrets, arena, settings->openai_custom_headers);
    add_url(redaction->secrets, arena, settings->anthropic_base_url);
    add_url(redaction->secrets, arena, settings->openai_base_url);
    g_ptr_array_sort(redaction->secrets, longest_first);
    return redaction;
}

static bool stands_alone(const char *text, const char *at, size_t length)
{
    return (at == text || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[length]);
}

static const char *replace(Arena *arena, const char *text, const char *secret)
{
    if (!strstr(text, secret))
        return text;
    size_t length = strlen(secret);
    GString *result = arena_string(arena);
    for (const char *at = text; *at;) {
        if (strncmp(at, secret, length) == 0 &&
            (length >= SHORTEST_REAL_KEY || stands_alone(text, at, length))) {
            g_string_append(result, MARK);
            at += length;
        } else {
            g_string_append_c(result, *at++);
        }
    }
    return result->str;
}

static const char *redact(Arena *arena, const GPtrArray *secrets, const char *text, size_t shortest)
{
    for (guint i = 0; text && i < secrets->len && strlen(secrets->pdata[i]) >= shortest; i++)
        text = replace(arena, text, secrets->pdata[i]);
    return text;
}

const char *llm_redact_error(Arena *arena, const LlmRedaction *redaction, const char *text)
{
    return redact(arena, redaction->secrets, text, 1);
}

const char *llm_redact_answer(Arena *arena, const LlmRedaction *redaction, const char *text)
{
    return redact(arena, redaction->secrets, text, SHORTEST_REAL_KEY);
}
