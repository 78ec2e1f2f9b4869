#include "flow/mention.h"

#include <string.h>

enum { SHORTEST_TELLING_WORD = 4 }; /* in bytes */

/* Scripts with wide characters put no spaces between words. */
static bool is_in_word(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isalnum(character) && !g_unichar_iswide(character);
}

static bool is_number_mark(const char *text, const char *at)
{
    return at > text && *at && strchr(".,:", *at) && g_ascii_isdigit(at[-1]) &&
           g_ascii_isdigit(at[1]);
}

static bool is_boundary(const char *text, const char *at)
{
    if (at == text || !*at)
        return true;
    return !(is_in_word(g_utf8_prev_char(at)) && is_in_word(at)) && !is_number_mark(text, at) &&
           !is_number_mark(text, at - 1);
}

const char *mention_find(const char *text, const char *from, const char *phrase)
{
    for (const char *at = from; *phrase && (at = strstr(at, phrase)); at++) {
        if (is_boundary(text, at) && is_boundary(text, at + strlen(phrase)))
            return at;
    }
    return NULL;
}

/* Where a mention in any case that starts at `at` ends; `at` itself if there is none. */
static const char *end_of(const char *text, const char *at, const char *phrase)
{
    const char *end = at;
    for (; *phrase; phrase = g_utf8_next_char(phrase), end = g_utf8_next_char(end)) {
        if (g_unichar_tolower(g_utf8_get_char(phrase)) != g_unichar_tolower(g_utf8_get_char(end)))
            return at;
    }
    return is_boundary(text, at) && is_boundary(text, end) ? end : at;
}

const char *mention_spelling(Arena *arena, const char *text, const char *phrase)
{
    if (mention_is_exact(text, phrase))
        return phrase;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const char *end = end_of(text, at, phrase);
        if (end > at)
            return arena_copy(arena, at, (size_t)(end - at));
    }
    return NULL;
}

bool mention_is_exact(const char *text, const char *phrase)
{
    return text && mention_find(text, text, phrase);
}

/* A screen may spell an accent in two characters, or have a thin space where one types a plain one.
 * NFKC would go too far: it joins ™ to its word. */
static char *fold(const char *text)
{
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *at = composed ? composed : ""; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_space = g_unichar_type(character) == G_UNICODE_SPACE_SEPARATOR;
        g_string_append_unichar(plain, is_space ? ' ' : character);
    }
    return g_utf8_casefold(plain->str, -1);
}

bool mention_in_any_case(const char *text, const char *phrase)
{
    g_autofree char *folded_text = text ? fold(text) : NULL;
    g_autofree char *folded_phrase = fold(phrase);
    return mention_is_exact(folded_text, folded_phrase);
}

bool mention_is_listed(const char *list, const char *word)
{
    g_autofree char *folded = g_utf8_strdown(word ? word : "", -1);
    g_autofree char *entry = g_strconcat("|", folded, "|", NULL);
    return strstr(list, entry) != NULL;
}

int mention_count_shared(const char *text, const char *phrase)
{
    g_auto(GStrv) words = g_str_tokenize_and_fold(phrase ? phrase : "", NULL, NULL);
    int count = 0;
    for (char **word = words; *word; word++)
        count += strlen(*word) >= SHORTEST_TELLING_WORD && mention_in_any_case(text, *word);
    return count;
}

/* The name of the longest value that is mentioned at `at`, or NULL. */
static const char *name_at(const char *text, const char *at, const json_t *values)
{
    const char *found = NULL, *name;
    const char *furthest = at;
    json_t *value;
    json_object_foreach((json_t *)values, name, value)
    {
        const char *end = end_of(text, at, json_string_value(value));
        if (end > furthest) {
            found = name;
            furthest = end;
        }
    }
    return found;
}

const char *mention_replace(Arena *arena, const char *text, const json_t *values)
{
    if (!text)
        return NULL;
    GString *template = arena_string(arena);
    for (const char *at = text; *at;) {
        const char *secret_end = g_str_has_prefix(at, "{{secret:") ? strstr(at, "}}") : NULL;
        const char *name = name_at(text, at, values);
        const char *next = name         ? end_of(text, at, json_doc_text(values, name))
                           : secret_end ? secret_end
                                        : g_utf8_next_char(at);
        if (name)
            g_string_append_printf(template, "{{%s}}", name);
        else
            g_string_append_len(template, at, next - at);
        at = next;
    }
    return template->str;
}
