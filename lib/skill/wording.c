#include "skill/wording.h"

#include "skill/phrase.h"
#include "text_match/text_match.h"

#include <string.h>

enum {
    LONGEST_NAME = 32,
    MOST_READINGS_TRIED = 1000, /* parameters that touch can be split in very many ways */
};

#define SECRET_START "{{secret:"

size_t wording_name_length(const char *text)
{
    if (text[0] != '{' || text[1] != '{' || !g_ascii_islower(text[2]))
        return 0;
    size_t length = strspn(text + 2, G_CSET_a_2_z G_CSET_DIGITS "_");
    return length <= LONGEST_NAME && g_str_has_prefix(text + 2 + length, "}}") ? length : 0;
}

GPtrArray *wording_names(Arena *arena, const char *template)
{
    GPtrArray *names = arena_list(arena);
    for (const char *at = template; at && (at = strstr(at, "{{")); at++) {
        size_t length = wording_name_length(at);
        if (length > 0)
            g_ptr_array_add(names, arena_copy(arena, at + 2, length));
    }
    return names;
}

const char *wording_fill(Arena *arena, const char *template, const json_t *values)
{
    if (!template)
        return NULL;
    GString *text = arena_string(arena);
    for (const char *at = template; *at;) {
        size_t length = wording_name_length(at);
        const char *value =
            length ? json_doc_text(values, arena_copy(arena, at + 2, length)) : NULL;
        if (value)
            g_string_append(text, value);
        else
            g_string_append_c(text, *at);
        at += value ? length + 4 : 1;
    }
    return text->str;
}

static const char *skip_space(const char *text)
{
    while (g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return text;
}

static bool is_at_end(const char *text)
{
    text = skip_space(text);
    return *skip_space(text + (*text == '.' || *text == '!')) == '\0';
}

/* A secret's name has its case. 0 if `text` does not start with one. */
static size_t secret_length(const char *text)
{
    if (!g_str_has_prefix(text, SECRET_START))
        return 0;
    const size_t length = strlen(SECRET_START) + strcspn(text + strlen(SECRET_START), "{}");
    return g_str_has_prefix(text + length, "}}") ? length + 2 : 0;
}

/* The name of the longest value that stands at `at`, or NULL. Sets `end` to where it ends. */
static const char *find_value_at(const char **end, const char *text, const char *at,
                                 const json_t *values)
{
    const char *found = NULL, *name;
    json_t *value;
    json_object_foreach((json_t *)values, name, value)
    {
        const char *value_end = text_phrase_end(text, at, json_string_value(value), TEXT_ANY_CASE);
        if (value_end && (!found || value_end > *end)) {
            found = name;
            *end = value_end;
        }
    }
    return found;
}

const char *wording_from_text(Arena *arena, const char *text, const json_t *values)
{
    if (!text)
        return NULL;
    GString *template = arena_string(arena);
    for (const char *at = text, *end; *at; at = end) {
        end = secret_length(at) ? at + secret_length(at) : g_utf8_next_char(at);
        const char *name = find_value_at(&end, text, at, values);
        if (name)
            g_string_append_printf(template, "{{%s}}", name);
        else
            g_string_append_len(template, at, end - at);
    }
    return template->str;
}

/* The plain text with which a wording starts, up to a parameter, a secret or the end. */
static char *leading_text(const char *wording)
{
    const char *end = wording;
    while (!is_at_end(end) && !wording_name_length(end) && !secret_length(end))
        end = g_utf8_next_char(end);
    return g_strndup(wording, (size_t)(end - wording));
}

typedef struct {
    Arena *arena;
    json_t *values;      /* of the reading being tried; NULL until a parameter is met */
    int vague_values;    /* in that reading; with any, it counts as a reading but is not returned */
    const json_t *known; /* texts that are one value each; may be NULL */
    json_t *found;
    int readings;
    int tries_left;
} Match;

static void match_from(Match *match, const char *wording, const char *goal);

/* Goes on from `rest` with `value` for the parameter that `wording` starts with. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the wording has parameters
static void try_value(Match *match, const char *wording, Phrase value, const char *rest)
{
    size_t length = wording_name_length(wording);
    g_autofree char *name = g_strndup(wording + 2, length);
    const json_t *earlier = json_object_get(match->values, name);
    g_autoptr(json_t) text = json_stringn(value.text, value.size);
    if (!text || value.size == 0 || (earlier && !json_equal(earlier, text)))
        return;
    if (!earlier)
        json_object_set(match->values, name, text);
    match_from(match, wording + length + 4, rest);
    if (!earlier)
        json_object_del(match->values, name);
}

/* False if `goal` starts with none of them. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool try_known_values(Match *match, const char *wording, const char *goal)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)match->known, name, value)
    {
        const char *text = json_string_value(value);
        if (text && *text && g_str_has_prefix(goal, text) &&
            g_hash_table_add(tried, (char *)text) && match->tries_left-- > 0)
            try_value(match, wording, (Phrase){goal, strlen(text)}, goal + strlen(text));
    }
    return g_hash_table_size(tried) > 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void match_parameter(Match *match, const char *wording, const char *goal, gunichar before)
{
    if (!match->values)
        match->values = json_doc_adopt(match->arena, json_object());
    if (match->known && try_known_values(match, wording, goal))
        return;
    const char *after = wording + wording_name_length(wording) + 4;
    bool wording_quotes = phrase_closes_quote(before, g_utf8_get_char(after));
    gunichar first = g_utf8_get_char(goal);

    if (wording_quotes || phrase_opens_quote(first)) {
        const char *start = wording_quotes ? goal : g_utf8_next_char(goal);
        const char *end = phrase_find_quote(start, wording_quotes ? before : first);
        if (end)
            try_value(match, wording, (Phrase){start, (size_t)(end - start)},
                      wording_quotes ? end : g_utf8_next_char(end));
        return;
    }
    g_autofree char *next = leading_text(after);
    for (const char *end = goal; !is_at_end(end) && end - goal < PHRASE_LONGEST_BARE;) {
        end = g_utf8_next_char(end);
        Phrase value = {goal, (size_t)(end - goal)};
        bool may_end =
            is_at_end(after) ? is_at_end(end) : text_skip_prefix(end, next, TEXT_ANY_CASE) != NULL;
        if (may_end && match->tries_left-- > 0 && phrase_is_one_thing(value)) {
            bool is_vague = !phrase_is_literal(value, is_at_end(after));
            match->vague_values += is_vague;
            try_value(match, wording, value, end);
            match->vague_values -= is_vague;
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void match_from(Match *match, const char *wording, const char *goal)
{
    gunichar last = 0;
    while (!is_at_end(wording)) {
        if (!*goal)
            return;
        if (wording_name_length(wording)) {
            match_parameter(match, wording, goal, last);
            return;
        }
        size_t secret = secret_length(wording);
        if (secret && strncmp(wording, goal, secret) != 0)
            return;
        g_autofree char *text = secret ? g_strndup(wording, secret) : leading_text(wording);
        goal = text_skip_prefix(goal, text, TEXT_ANY_CASE);
        if (!goal)
            return;
        wording += strlen(text);
        last = g_utf8_get_char(g_utf8_prev_char(wording));
    }
    if (is_at_end(goal) && match->readings++ == 0 && match->vague_values == 0)
        match->found =
            json_doc_adopt(match->arena, match->values ? json_copy(match->values) : json_object());
}

static json_t *match_whole(Arena *arena, const char *wording, const char *goal, const json_t *known)
{
    Match match = {.arena = arena, .known = known, .tries_left = MOST_READINGS_TRIED};
    match_from(&match, skip_space(wording), skip_space(goal));
    return match.readings == 1 && match.tries_left > 0 ? match.found : NULL;
}

json_t *wording_match(Arena *arena, const char *wording, const char *goal)
{
    return match_whole(arena, wording, goal, NULL);
}

json_t *wording_match_known(Arena *arena, const char *wording, const char *goal,
                            const json_t *known)
{
    json_t *values = known ? match_whole(arena, wording, goal, known) : NULL;
    return values ? values : wording_match(arena, wording, goal);
}

GPtrArray *wording_quoted_values(Arena *arena, const char *goal)
{
    GPtrArray *values = arena_list(arena);
    for (const char *at = goal; *at; at = g_utf8_next_char(at)) {
        gunichar quote = g_utf8_get_char(at);
        gunichar before = at > goal ? g_utf8_get_char(g_utf8_prev_char(at)) : ' ';
        /* After a letter it is an apostrophe, or the mark for inches. */
        if (!phrase_opens_quote(quote) || (g_unichar_isalnum(before) && !g_unichar_iswide(before)))
            continue;
        const char *start = g_utf8_next_char(at), *end = phrase_find_quote(start, quote);
        if (!end)
            continue;
        if (end > start)
            g_ptr_array_add(values, arena_copy(arena, start, (size_t)(end - start)));
        at = end;
    }
    return values;
}

/* Reads one character, or a run of white space. The ids of stored skills are hashes of the result,
 * so it must not change when text matching does. */
static gunichar take_for_shape(const char **text)
{
    gunichar character = g_utf8_get_char(*text);
    if (g_unichar_isspace(character)) {
        *text = skip_space(*text);
        return ' ';
    }
    *text = g_utf8_next_char(*text);
    if (g_utf8_strchr("‘’“”", -1, character))
        return text_plain_character(character);
    return g_unichar_tolower(character);
}

const char *wording_shape(Arena *arena, const char *wording)
{
    GString *shape = arena_string(arena);
    for (const char *at = skip_space(wording); !is_at_end(at);) {
        size_t name = wording_name_length(at);
        size_t secret = secret_length(at);
        if (name)
            g_string_append(shape, "{{}}");
        else if (secret)
            g_string_append_len(shape, at, (gssize)secret);
        else
            g_string_append_unichar(shape, take_for_shape(&at));
        at += name ? name + 4 : secret;
    }
    return shape->str;
}
