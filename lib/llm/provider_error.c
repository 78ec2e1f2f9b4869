#include "llm/provider_error.h"

#include "base/text.h"

/* These come as a 429, but waiting does not clear them. */
static const char *const quota_codes[] = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "enforced_spend_limit_reached",
    "contract_spend_limit_reached",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
    NULL,
};

/* For an error within a 200, which has no status to go by. */
static const char *const transient_codes[] = {
    "api_error",           "overloaded_error", "rate_limit_error",
    "rate_limit_exceeded", "server_error",     NULL,
};

static const char *const bad_call_codes[] = {"tool_use_failed", NULL};

/* The error's machine-readable words, ending with NULL. */
static const char *const *read_codes(Arena *arena, const json_t *fault)
{
    const char *candidates[] = {
        json_doc_text(fault, "type"),
        json_doc_text(fault, "code"),
        json_doc_text(json_object_get(fault, "details"), "error_code"),
        json_doc_text(fault, "param"),
    };
    const char **codes = ARENA_NEW(arena, const char *, G_N_ELEMENTS(candidates) + 1);
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(candidates); i++) {
        if (candidates[i] && *candidates[i] && !g_strv_contains(codes, candidates[i]))
            codes[count++] = candidates[i];
    }
    return codes;
}

static bool any_among(const char *const *codes, const char *const *known)
{
    for (; *codes; codes++) {
        if (g_strv_contains(known, *codes))
            return true;
    }
    return false;
}

static const char *read_message(Arena *arena, const HttpReply *http, const json_t *fault)
{
    if (!fault)
        return text_mend(arena, http->body->str, http->body->len);
    const char *message =
        json_is_string(fault) ? json_string_value(fault) : json_doc_text(fault, "message");
    const char *upstream = json_doc_text(json_object_get(fault, "metadata"), "raw");
    if (message && upstream)
        return arena_printf(arena, "%s: %s", message, upstream);
    return message ? message : json_doc_dump(arena, fault);
}

static const char *describe(Arena *arena, long status, const char *const *codes,
                            const char *message)
{
    g_autofree char *joined = g_strjoinv(", ", (char **)codes);
    GString *text = arena_string(arena);
    g_string_printf(text, "HTTP %ld", status);
    if (*joined)
        g_string_append_printf(text, " (%s)", joined);
    if (message)
        g_string_append_printf(text, ": %s", message);
    return text->str;
}

static bool is_success(long status)
{
    return status >= 200 && status < 300;
}

static bool is_transient(const HttpReply *http, long status, const char *const *codes)
{
    const char *told = http_reply_header(http, "x-should-retry");
    if (any_among(codes, quota_codes) || g_strcmp0(told, "false") == 0)
        return false;
    if (g_strcmp0(told, "true") == 0)
        return true;
    if (is_success(status))
        return any_among(codes, transient_codes);
    return status == 408 || status == 409 || status == 429 || status >= 500;
}

bool llm_provider_error_read(LlmProviderError *failure, Arena *arena, const HttpReply *http,
                             const json_t *document)
{
    if (json_is_array(document))
        document = json_array_get(document, 0);
    const json_t *fault = json_object_get(document, "error");
    if (json_object_size(fault) == 0 && json_string_length(fault) == 0) {
        if (is_success(http->status))
            return false;
        fault = document;
    }

    json_int_t code = json_integer_value(json_object_get(fault, "code"));
    long status = is_success(http->status) && code >= 400 && code < 600 ? (long)code : http->status;
    const char *const *codes = read_codes(arena, fault);
    *failure = (LlmProviderError){
        .status = status,
        .text = describe(arena, status, codes, text_trim(arena, read_message(arena, http, fault))),
        .is_transient = is_transient(http, status, codes),
        .bad_call = any_among(codes, bad_call_codes),
        .generation = text_trim(arena, json_doc_text(fault, "failed_generation")),
    };
    return true;
}
