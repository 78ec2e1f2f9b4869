#include "screen/words.h"

#include "text_match/text_match.h"

#include <string.h>

enum {
    /* In bytes. A longer part is only compared whole, which keeps the cost linear. */
    MAX_COMPARED_LENGTH = 256
};

static bool is_space(const char *at)
{
    if ((guchar)*at < 0x80)
        return g_ascii_isspace(*at);
    return g_unichar_isspace(g_utf8_get_char(at));
}

const char *words_skip_space(const char *text)
{
    while (is_space(text))
        text = g_utf8_next_char(text);
    return text;
}

bool words_are_blank(const char *text)
{
    return !text || !*words_skip_space(text);
}

/* A lone thin or unbreakable space, as in "8:30 AM", is part of what was written. */
static bool is_typographic(const char *space)
{
    return *space != ' ' && g_unichar_type(g_utf8_get_char(space)) == G_UNICODE_SPACE_SEPARATOR &&
           *g_utf8_next_char(space) && !is_space(g_utf8_next_char(space));
}

const char *words_fold(Arena *arena, const char *text)
{
    if (words_are_blank(text))
        return NULL;
    GString *folded = arena_string(arena);
    for (const char *at = words_skip_space(text); *at; at = words_skip_space(at)) {
        const char *word = at;
        while (*at && (!is_space(at) || is_typographic(at)))
            at = g_utf8_next_char(at);
        if (folded->len > 0)
            g_string_append_c(folded, ' ');
        g_string_append_len(folded, word, at - word);
    }
    return folded->str;
}

bool words_hold(const char *text, const char *part)
{
    size_t size = strnlen(part, MAX_COMPARED_LENGTH + 1);
    if (size > MAX_COMPARED_LENGTH)
        return strcmp(text, part) == 0;
    return text_contains_in_case(text, part);
}

const char *words_join(Arena *arena, const char *first, const char *second)
{
    if (words_are_blank(first))
        return words_are_blank(second) ? NULL : arena_strdup(arena, second);
    if (words_are_blank(second) || words_hold(first, second))
        return arena_strdup(arena, first);
    if (words_hold(second, first))
        return arena_strdup(arena, second);
    return arena_printf(arena, "%s | %s", first, second);
}

const char *words_from_identifier(Arena *arena, const char *identifier)
{
    if (!identifier)
        return NULL;
    const char *slash = strrchr(identifier, '/');
    GString *words = arena_string(arena);
    char previous = '\0';
    for (const char *at = slash ? slash + 1 : identifier; *at; previous = *at++) {
        if (g_ascii_isupper(*at) && g_ascii_islower(previous))
            g_string_append_c(words, ' ');
        g_string_append_c(words, g_ascii_ispunct(*at) ? ' ' : g_ascii_tolower(*at));
    }
    return words_fold(arena, words->str);
}
