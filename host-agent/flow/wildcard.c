#include "flow/wildcard.h"

#include "skill/wording.h"

const Wildcard *wildcard_parse(Arena *arena, const char *template, const json_t *values)
{
    if (!template)
        return NULL;
    Wildcard *pieces = arena_list(arena);
    GString *piece = arena_string(arena);
    for (const char *at = template;; at++) {
        if (at[0] == '\\' && at[1] == '*') {
            g_string_append_c(piece, *++at);
        } else if (*at && *at != '*') {
            g_string_append_c(piece, *at);
        } else {
            g_ptr_array_add(pieces, (char *)wording_fill(arena, piece->str, values));
            g_string_truncate(piece, 0);
        }
        if (!*at)
            return pieces;
    }
}

static bool is_end(const char *rest, const char *separator)
{
    return !*rest || (separator && g_str_has_prefix(rest, separator));
}

/* What follows the first `piece` in `text`, or NULL. */
static const char *skip_past(const char *text, const char *piece, TextCase sensitivity)
{
    for (const char *at = text;; at = g_utf8_next_char(at)) {
        const char *rest = text_skip_prefix(at, piece, sensitivity);
        if (rest || !*at)
            return rest;
    }
}

bool wildcard_matches_until(const Wildcard *wildcard, const char *text, const char *separator,
                            TextCase sensitivity)
{
    const char *rest = text_skip_prefix(text, wildcard->pdata[0], sensitivity);
    if (wildcard->len == 1)
        return rest && is_end(rest, separator);
    for (guint i = 1; rest && i < wildcard->len - 1; i++)
        rest = skip_past(rest, wildcard->pdata[i], sensitivity);
    if (!rest)
        return false;
    for (const char *at = rest;; at = g_utf8_next_char(at)) {
        const char *end = text_skip_prefix(at, wildcard->pdata[wildcard->len - 1], sensitivity);
        if (end && is_end(end, separator))
            return true;
        if (!*at)
            return false;
    }
}

bool wildcard_matches(const Wildcard *wildcard, const char *text, TextCase sensitivity)
{
    return wildcard_matches_until(wildcard, text, NULL, sensitivity);
}

const char *wildcard_escape(Arena *arena, const char *text)
{
    GString *escaped = g_string_append(arena_string(arena), text);
    g_string_replace(escaped, "*", "\\*", 0);
    return escaped->str;
}
