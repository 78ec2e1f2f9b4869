#include "screen/secret.h"

#include "screen/escape.h"
#include "screen/words.h"

#include <string.h>

enum {
    /* Between two characters. A match may start inside any escape, so more would not be linear. */
    MAX_ESCAPED_SEPARATORS = 8,
    /* In a shorter number a dot is a decimal point, and 12.50 is not the secret 1250. */
    MIN_DOTTED_LENGTH = 7,
};

static bool is_dash(gunichar character)
{
    return g_unichar_type(character) == G_UNICODE_DASH_PUNCTUATION;
}

static bool is_number(const char *secret)
{
    secret = words_skip_space(secret);
    return g_ascii_isdigit(*secret) && !secret[strspn(secret, "0123456789- \t\r\n")];
}

/* Apps group what is typed, as in "4242 4242" or "(555) 123-4567", and a one-line field drops line
 * breaks. A row's label has "|" between the boxes of a code. */
static bool is_separator(gunichar character, const char *secret)
{
    if (g_unichar_isspace(character) || character == '|')
        return true;
    if (character == '.')
        return is_number(secret) && strlen(secret) >= MIN_DOTTED_LENGTH;
    bool groups_digits =
        is_dash(character) || character == '(' || character == ')' || character == '/';
    return groups_digits && is_number(secret);
}

static const char *skip_separators(const char *at, const char *secret)
{
    while (is_separator(g_utf8_get_char(at), secret))
        at = g_utf8_next_char(at);
    return at;
}

/* Each of these returns where its match ends, or NULL if `at` does not start with one. */

static const char *match_character(const char *at, gunichar wanted, EscapeKind kind)
{
    gunichar escaped = 0;
    const char *end = escape_read(&escaped, kind, at);
    if (end && escaped == wanted)
        return end;
    return g_utf8_get_char(at) == wanted ? g_utf8_next_char(at) : NULL;
}

static const char *match_after_separators(const char *at, gunichar wanted, const char *secret,
                                          EscapeKind kind)
{
    for (int i = 0; i <= MAX_ESCAPED_SEPARATORS; i++) {
        at = skip_separators(at, secret);
        const char *end = match_character(at, wanted, kind);
        if (end)
            return end;
        gunichar escaped = 0;
        at = escape_read(&escaped, kind, at);
        if (!at || !is_separator(escaped, secret))
            break;
    }
    return NULL;
}

static const char *match_exactly(const char *at, const char *secret, EscapeKind kind)
{
    for (; at && *secret; secret = g_utf8_next_char(secret))
        at = match_character(at, g_utf8_get_char(secret), kind);
    return at;
}

/* Ignores separators, both in the text and in the secret. */
static const char *match_loosely(const char *at, const char *secret, EscapeKind kind)
{
    const char *next = skip_separators(secret, secret);
    if (!*next)
        return NULL;
    at = match_character(at, g_utf8_get_char(next), kind);
    while (at && *(next = skip_separators(g_utf8_next_char(next), secret)))
        at = match_after_separators(at, g_utf8_get_char(next), secret, kind);
    return at;
}

static const char *farther(const char *a, const char *b)
{
    return !a || (b && b > a) ? b : a;
}

/* The mask itself matches too, so that a secret which is part of a mask is not replaced in it. */
static const char *match(const char *at, const ScreenSecret *secret)
{
    size_t size = strlen(secret->mask);
    const char *end = strncmp(at, secret->mask, size) == 0 ? at + size : NULL;
    char first = *words_skip_space(secret->text);
    bool may_start = *at == first || *at == *secret->text || g_ascii_ispunct(*at);
    if (!first || !may_start)
        return end;
    for (EscapeKind kind = ESCAPE_NONE; kind < ESCAPE_KINDS; kind++) {
        end = farther(end, match_exactly(at, secret->text, kind));
        end = farther(end, match_loosely(at, secret->text, kind));
    }
    return end;
}

/* The secret that reaches farthest from `at`, or NULL. */
static const ScreenSecret *longest_match(const char **end, const ScreenSecret *secrets,
                                         const char *at)
{
    const ScreenSecret *longest = NULL;
    for (const ScreenSecret *secret = secrets; secret->text; secret++) {
        const char *reach = match(at, secret);
        if (reach && (!longest || reach > *end)) {
            longest = secret;
            *end = reach;
        }
    }
    return longest;
}

const char *secret_mask(Arena *arena, const ScreenSecret *secrets, const char *text)
{
    if (!text || !secrets)
        return text;
    GString *masked = NULL;
    const char *done = text;
    /* Every character is tried, inside a match too, since two secrets may overlap. */
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const char *end = NULL;
        const ScreenSecret *secret = longest_match(&end, secrets, at);
        if (!secret || end <= done)
            continue;
        masked = masked ? masked : arena_string(arena);
        if (at > done)
            g_string_append_len(masked, done, at - done);
        g_string_append(masked, secret->mask);
        done = end;
    }
    if (!masked)
        return text;
    g_string_append(masked, done);
    return strcmp(masked->str, text) == 0 ? text : masked->str;
}
