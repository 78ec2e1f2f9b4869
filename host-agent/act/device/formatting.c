#include "device/formatting.h"

#include <glib.h>
#include <string.h>

#define DIGITS "0123456789"

static bool is_decoration(gunichar c)
{
    return g_unichar_isspace(c) || g_unichar_ispunct(c) || g_unichar_type(c) == G_UNICODE_FORMAT;
}

/* In a phone, card or account number, the field may drop these or put them elsewhere. */
static bool is_group_separator(gunichar c)
{
    return g_unichar_isspace(c) || (c < 0x80 && strchr("-()/", (int)c));
}

/* A shorter one could be a fraction or a range, such as "1/2" or "3-5". A date's groups matter too:
 * "1/1/2027" is not "11/20/27". */
static bool is_grouped_number(const char *text)
{
    if (g_regex_match_simple("^(?:[0-9]{1,2}|[0-9]{4})[-/ ][0-9]{1,2}[-/ ][0-9]{1,4}$", text, 0, 0))
        return false;
    return g_regex_match_simple("^(?=(?:[^0-9]*[0-9]){6})[A-Z0-9+()/\\s-]+$", text, 0, 0);
}

static bool is_negative(const char *text)
{
    return g_regex_match_simple("^[^\\p{L}\\p{N}]*[-−][\\s\\p{Sc}]*[0-9]", text, 0, 0);
}

/* Whether the '.' or ',' at `at` starts a fraction. One that is followed by three digits, or that
 * the text has twice, separates groups. */
static bool is_decimal_point(const char *text, const char *at)
{
    if (*at != '.' && *at != ',')
        return false;
    size_t digits = strspn(at + 1, DIGITS);
    bool follows_zero =
        at > text && at[-1] == '0' && strcspn(text, "123456789") > (size_t)(at - text);
    bool is_only_one = strchr(text, *at) == strrchr(text, *at);
    return digits > 0 && is_only_one && (digits != 3 || follows_zero);
}

static bool has_fraction(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (is_decimal_point(text, at))
            return true;
    }
    return false;
}

/* Whether `rest`, which follows all that was typed, adds nothing but decoration and the zeros of a
 * fraction. */
static bool is_padding(const char *typed, const char *shown, const char *rest)
{
    if (has_fraction(typed))
        rest += strspn(rest, "0");
    else if (is_decimal_point(shown, rest))
        rest += 1 + strspn(rest + 1, "0");
    for (; *rest; rest = g_utf8_next_char(rest)) {
        if (!is_decoration(g_utf8_get_char(rest)))
            return false;
    }
    return true;
}

bool formatting_keeps_text(const char *typed, const char *shown)
{
    if (is_negative(typed) != is_negative(shown))
        return false;
    const bool may_regroup = is_grouped_number(typed);
    const char *at = shown;
    for (const char *next = typed; *next; next = g_utf8_next_char(next)) {
        gunichar wanted = g_utf8_get_char(next);
        if (may_regroup && is_group_separator(wanted))
            continue;
        for (; g_utf8_get_char(at) != wanted; at = g_utf8_next_char(at)) {
            if (!*at || !is_decoration(g_utf8_get_char(at)) || is_decimal_point(shown, at))
                return false;
        }
        at = g_utf8_next_char(at);
    }
    return is_padding(typed, shown, at);
}
