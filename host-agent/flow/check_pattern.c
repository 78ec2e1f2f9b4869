#include "flow/check_pattern.h"

#include "base/deadline.h"
#include "base/fault.h"
#include "flow/target_advice.h"
#include "flow/wildcard.h"
#include "skill/wording.h"

#include <string.h>

enum {
    LONGEST_PATTERN = 1000,  /* bytes */
    LONGEST_TEXT = 16 << 10, /* bytes */
    LONGEST_SEARCH_MS = 2000 /* for all the texts of one screen */
};

/* PCRE counts its steps afresh at each starting point, so the pattern does its own search, from one
 * starting point. The \E ends a \Q that was left open. */
#define BOUNDED_SEARCH "(*LIMIT_MATCH=1000000)(*LIMIT_HEAP=16384)\\A(?s:.*?)(?:%s\\E)"

#define MATCHES_ANY_TEXT "this regular expression matches any text, so the check could never fail"

/* A group that matches only `text`, whatever options are set around it. */
static json_t *literal_pattern(const char *text)
{
    g_autoptr(GString) pattern = g_string_new("(?:");
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        g_string_append_printf(pattern, "\\x{%x}", g_utf8_get_char(at));
    return json_string(g_string_append_c(pattern, ')')->str);
}

static const char *fill_pattern(Arena *arena, const char *template, const json_t *values)
{
    json_t *literals = json_doc_adopt(arena, json_object());
    const GPtrArray *names = wording_names(arena, template);
    for (guint i = 0; i < names->len; i++) {
        const char *value = json_doc_text(values, names->pdata[i]);
        if (value)
            json_object_set_new(literals, names->pdata[i], literal_pattern(value));
    }
    return wording_fill(arena, template, literals);
}

static GRegex *compile(const char *template, const json_t *values, GError **error)
{
    if (strlen(template) > LONGEST_PATTERN)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "a regular expression may take at most %d bytes", LONGEST_PATTERN);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    const char *pattern = fill_pattern(arena, template, values);
    /* By itself first, for errors that name the author's own positions. */
    g_autoptr(GRegex) alone = g_regex_new(pattern, 0, 0, &cause);
    GRegex *bounded = NULL;
    if (alone)
        bounded = g_regex_new(arena_printf(arena, BOUNDED_SEARCH, pattern), 0, 0, &cause);
    if (!bounded)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "matches takes a regular expression: %s",
                          cause->message);
    return bounded;
}

static bool matches_any_text(const GRegex *regex)
{
    return g_regex_match(regex, "", 0, NULL) && g_regex_match(regex, "\1", 0, NULL);
}

bool check_pattern_validate(const char *template, const json_t *values, GError **error)
{
    g_autoptr(GRegex) regex = compile(template, values, error);
    if (!regex)
        return false;
    g_autoptr(Arena) arena = arena_new();
    const bool has_variables = wording_names(arena, template)->len > 0;
    if (!has_variables && matches_any_text(regex))
        return FAULT(error, FAULT_INVALID_ARGUMENT, MATCHES_ANY_TEXT);
    return true;
}

/* With straight quotes, hyphens and plain spaces, as people type them. */
static const char *plain_text(Arena *arena, const char *text)
{
    GString *plain = arena_string(arena);
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(plain, text_plain_character(g_utf8_get_char(at)));
    return plain->str;
}

/* Sets `is_over_limit` if it gives up on the text. */
static bool text_matches(const GRegex *regex, const char *text, bool *is_over_limit)
{
    if (strlen(text) > LONGEST_TEXT) {
        *is_over_limit = true;
        return false;
    }
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const char *plain = plain_text(arena, text);
    bool matches = g_regex_match_full(regex, text, -1, 0, 0, NULL, &error);
    if (!matches && !error && !g_str_equal(plain, text))
        matches = g_regex_match_full(regex, plain, -1, 0, 0, NULL, &error);
    *is_over_limit |= error != NULL;
    return matches && !error;
}

const char *check_pattern_find_mismatch(Arena *arena, const Screen *screen, const char *template,
                                        const json_t *values)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) regex = compile(template, values, &error);
    if (!regex)
        return arena_strdup(arena, error->message);
    if (matches_any_text(regex)) /* with these values */
        return MATCHES_ANY_TEXT;

    const Deadline deadline = deadline_within(DEADLINE_NEVER, LONGEST_SEARCH_MS);
    bool is_over_limit = false;
    for (int i = 0; i < screen->text_count + screen->message_count; i++) {
        const char *text =
            i < screen->text_count ? screen->texts[i] : screen->messages[i - screen->text_count];
        if (text_matches(regex, text, &is_over_limit))
            return NULL;
        if (deadline_left_ms(deadline) == 0) {
            is_over_limit = true;
            break;
        }
    }
    const char *pattern = wording_fill(arena, template, values);
    if (is_over_limit)
        return arena_printf(
            arena, "matching /%s/ passed the limit on work; simplify it, or use shows", pattern);
    return arena_printf(arena, "no text matches /%s/%s", pattern,
                        target_advice_nearest_texts(arena, screen, pattern));
}

/* A query or a fragment may hold a key, so each is shown only if the check is about it. */
static const char *printable_address(Arena *arena, GUri *uri, const char *template)
{
    GUriHideFlags hidden = G_URI_HIDE_USERINFO;
    if (!strpbrk(template, "?="))
        hidden |= G_URI_HIDE_QUERY;
    if (!strchr(template, '#'))
        hidden |= G_URI_HIDE_FRAGMENT;
    const bool hides_query = (hidden & G_URI_HIDE_QUERY) && g_uri_get_query(uri);
    const bool hides_fragment = (hidden & G_URI_HIDE_FRAGMENT) && g_uri_get_fragment(uri);
    g_autofree char *address = g_uri_to_string_partial(uri, hidden);
    return arena_printf(arena, "%s%s%s", address, hides_query ? "?…" : "",
                        hides_fragment ? "#…" : "");
}

static const char *from_path_on(const char *address)
{
    const char *scheme_end = strstr(address, "://");
    const char *path = scheme_end ? strchr(scheme_end + strlen("://"), '/') : NULL;
    return path ? path : address;
}

const char *check_url_find_mismatch(Arena *arena, const Screen *screen, const char *template,
                                    const json_t *values)
{
    const char *wanted = wording_fill(arena, template, values);
    if (screen->kind != SCREEN_WEB || !screen->app)
        return arena_printf(arena, "the screen is not a web page, so its address is not \"%s\"",
                            wanted);

    const Wildcard *wildcard = wildcard_parse(arena, template, values);
    const char *address = *wanted == '/' ? from_path_on(screen->app) : screen->app;
    if (wildcard_matches(wildcard, address, TEXT_SAME_CASE))
        return NULL;
    g_autofree char *decoded = g_uri_unescape_string(address, NULL);
    if (decoded && g_utf8_validate(decoded, -1, NULL) &&
        wildcard_matches(wildcard, decoded, TEXT_SAME_CASE))
        return NULL;

    g_autoptr(GUri) uri =
        g_uri_parse(screen->app, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    if (!uri)
        return arena_printf(arena, "the address is not \"%s\"", wanted);
    return arena_printf(arena, "the address is \"%s\" and not \"%s\"",
                        printable_address(arena, uri, template), wanted);
}
