#include "llm/custom_headers.h"

#include "base/fault.h"

#include <string.h>

#define HEADER "\\A[\\w!#$%&'*+.^`|~-]+:[ \\t]*[!-~][ -~]*\\z"
/* These describe the body, which is not the user's to describe. */
#define RESERVED "\\A(content-(length|type|encoding)|transfer-encoding):"

bool llm_custom_headers_check(const char *text, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        if (*line && !g_regex_match_simple(HEADER, line, G_REGEX_RAW, 0))
            return FAULT(
                error, FAULT_INVALID_ARGUMENT,
                "must have one \"Name: value\" in ASCII on each line, and line %d is not one",
                i + 1);
        if (g_regex_match_simple(RESERVED, line, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return FAULT(error, FAULT_INVALID_ARGUMENT, "must not set %.*s; remove line %d",
                         (int)strcspn(line, ":"), line, i + 1);
    }
    return true;
}

GPtrArray *llm_custom_headers_parse(Arena *arena, const char *text)
{
    GPtrArray *headers = arena_list(arena);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        if (*g_strstrip(*line))
            g_ptr_array_add(headers, arena_strdup(arena, *line));
    }
    return headers;
}

static gboolean has_same_name(const void *header, const void *other)
{
    return g_ascii_strncasecmp(header, other, strcspn(header, ":") + 1) == 0;
}

void llm_custom_headers_apply(GPtrArray *headers, const GPtrArray *custom)
{
    for (guint i = 0; i < custom->len; i++) {
        guint index = 0;
        if (g_ptr_array_find_with_equal_func(headers, custom->pdata[i], has_same_name, &index))
            g_ptr_array_remove_index(headers, index);
        g_ptr_array_add(headers, custom->pdata[i]);
    }
}
