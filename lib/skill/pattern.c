#include "skill/pattern.h"

#include "skill/wording.h"

#include <string.h>

enum { MOST_TRIES = 20000, MOST_TOKENS = 64 };

typedef enum { TOKEN_TEXT, TOKEN_ANY_TEXT, TOKEN_ANY_NUMBER, TOKEN_VARIABLE } TokenKind;

typedef struct {
    TokenKind kind;
    GString *text; /* or the variable's name */
    TextSpan span; /* what it stands for in the reading being tried */
} Token;

typedef struct {
    Arena *arena;
    TextCase sensitivity;
    Token tokens[MOST_TOKENS];
    int count;
    int tries_left;
    json_t *found;
    bool is_ambiguous;
} Matcher;

bool pattern_has_wildcard(const char *pattern)
{
    return pattern && (strstr(pattern, PATTERN_ANY_TEXT) || strstr(pattern, PATTERN_ANY_NUMBER));
}

/* Adjacent texts share a token. */
static GString *add_token(Matcher *matcher, TokenKind kind)
{
    bool extends = kind == TOKEN_TEXT && matcher->count > 0 &&
                   matcher->tokens[matcher->count - 1].kind == TOKEN_TEXT;
    if (!extends)
        matcher->tokens[matcher->count++] = (Token){kind, .text = arena_string(matcher->arena)};
    return matcher->tokens[matcher->count - 1].text;
}

/* Returns the rest of the pattern. */
static const char *read_token(Matcher *matcher, const char *pattern, const json_t *values)
{
    if (g_str_has_prefix(pattern, PATTERN_ANY_TEXT)) {
        add_token(matcher, TOKEN_ANY_TEXT);
        return pattern + strlen(PATTERN_ANY_TEXT);
    }
    if (g_str_has_prefix(pattern, PATTERN_ANY_NUMBER)) {
        add_token(matcher, TOKEN_ANY_NUMBER);
        return pattern + strlen(PATTERN_ANY_NUMBER);
    }
    size_t length = wording_name_length(pattern);
    if (length == 0) {
        g_string_append_c(add_token(matcher, TOKEN_TEXT), *pattern);
        return pattern + 1;
    }
    const char *name = arena_copy(matcher->arena, pattern + 2, length);
    const char *value = json_doc_text(values, name);
    g_string_append(add_token(matcher, value ? TOKEN_TEXT : TOKEN_VARIABLE), value ? value : name);
    return pattern + length + 4;
}

/* With its separators, as in "1,000.50" or "2027-03-15". */
static size_t number_length(const char *text)
{
    size_t length = strspn(text, G_CSET_DIGITS);
    while (length > 0 && text[length] && strchr(".,:/-", text[length]) &&
           g_ascii_isdigit(text[length + 1]))
        length += 1 + strspn(text + length + 1, G_CSET_DIGITS);
    return length;
}

static void accept_reading(Matcher *matcher)
{
    json_t *read = json_doc_adopt(matcher->arena, json_object());
    for (int i = 0; i < matcher->count; i++) {
        const Token *token = &matcher->tokens[i];
        if (token->kind != TOKEN_VARIABLE)
            continue;
        size_t size = (size_t)(token->span.end - token->span.start);
        json_object_set_new(read, token->text->str, json_stringn(token->span.start, size));
    }
    matcher->is_ambiguous |= matcher->found && !json_equal(matcher->found, read);
    matcher->found = read;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the pattern has tokens
static void match_from(Matcher *matcher, int index, const char *text)
{
    if (!text || matcher->tries_left-- <= 0)
        return;
    if (index == matcher->count) {
        if (!*text)
            accept_reading(matcher);
        return;
    }
    Token *token = &matcher->tokens[index];
    if (token->kind == TOKEN_TEXT) {
        const char *rest = text_skip_prefix(text, token->text->str, matcher->sensitivity);
        match_from(matcher, index + 1, rest);
        return;
    }
    if (token->kind == TOKEN_ANY_NUMBER) {
        if (number_length(text) > 0)
            match_from(matcher, index + 1, text + number_length(text));
        return;
    }
    for (const char *end = text; *end && matcher->tries_left > 0;) {
        if (token->kind == TOKEN_VARIABLE && g_str_has_prefix(end, " | "))
            return;
        end = g_utf8_next_char(end);
        token->span = (TextSpan){text, end};
        match_from(matcher, index + 1, end);
    }
}

json_t *pattern_match(Arena *arena, const char *pattern, const json_t *values, const char *text,
                      TextCase sensitivity)
{
    Matcher matcher = {.arena = arena, .sensitivity = sensitivity, .tries_left = MOST_TRIES};
    while (*pattern) {
        if (matcher.count == MOST_TOKENS)
            return NULL;
        pattern = read_token(&matcher, pattern, values);
    }
    match_from(&matcher, 0, text);
    return matcher.is_ambiguous || matcher.tries_left <= 0 ? NULL : matcher.found;
}

const char *pattern_mask_numbers(Arena *arena, const char *template, const char *kept)
{
    GString *masked = arena_string(arena);
    for (const char *at = template; *at;) {
        const char *placeholder_end = g_str_has_prefix(at, "{{") ? strstr(at, "}}") : NULL;
        size_t length = placeholder_end ? (size_t)(placeholder_end - at) : number_length(at);
        const char *piece = arena_copy(arena, at, MAX(length, 1));
        bool is_masked = !placeholder_end && length > 0 && !text_contains(kept, piece);
        g_string_append(masked, is_masked ? PATTERN_ANY_NUMBER : piece);
        at += MAX(length, 1);
    }
    return masked->str;
}
