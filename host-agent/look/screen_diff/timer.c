#include "screen_diff/timer.h"

#include "screen_diff/counterpart.h"

#include <math.h>
#include <string.h>

/* A timer shows whole seconds, and a read takes time. */
static const double TOLERANCE_SECONDS = 1.5;
enum { MAX_SECONDS = 1000 }; /* "1990s" is a decade */

#define NUMBER "[0-9]+(?::[0-9]{2}){0,2}(?:[.,][0-9]+)?"
/* Not in capitals, since SEK is a currency. */
#define SECONDS_UNIT                                                                                      \
    "^\\s*(?:(?:s|[Ss]e[ckg]s?|[Ss]e[ckg][ou]nd(?:s|e[nsr]?|os?|[aiy])?|с|сек(?:унд\\w?)?)(?!\\w)" \
    "|秒|초)"
#define CURRENCY "(?:\\p{Sc}|\\b[A-Z]{3}\\b)"

/* "1:02.5" is 62.5. */
static double to_seconds(const char *number)
{
    g_auto(GStrv) parts = g_strsplit(number, ":", -1);
    double seconds = 0;
    for (char **part = parts; *part; part++)
        seconds = seconds * 60 + g_ascii_strtod(g_strdelimit(*part, ",", '.'), NULL);
    return seconds;
}

/* The index of the only part that differs, or -1. */
static int only_difference(char **a, char **b)
{
    if (g_strv_length(a) != g_strv_length(b))
        return -1;
    int found = -1;
    for (int i = 0; a[i]; i++) {
        if (g_str_equal(a[i], b[i]))
            continue;
        if (found >= 0)
            return -1;
        found = i;
    }
    return found;
}

TimerEvidence timer_compare(const char *before, const char *after, gint64 elapsed_ms)
{
    if (!before || !after || g_str_equal(before, after))
        return TIMER_NO;
    /* The numbers are at the odd indexes, and the text around them at the even ones. */
    g_auto(GStrv) old = g_regex_split_simple("(" NUMBER ")", before, 0, 0);
    g_auto(GStrv) new = g_regex_split_simple("(" NUMBER ")", after, 0, 0);
    int at = only_difference(old, new);
    if (at < 0 || at % 2 == 0)
        return TIMER_NO;
    const char *text_before = old[at - 1];
    const char *text_after = old[at + 1] ? old[at + 1] : "";
    double decrease = to_seconds(old[at]) - to_seconds(new[at]);
    double elapsed = (double)elapsed_ms / 1000;

    bool is_in_seconds =
        to_seconds(old[at]) < MAX_SECONDS && g_regex_match_simple(SECONDS_UNIT, text_after, 0, 0);
    if (is_in_seconds && decrease > 0)
        return decrease <= elapsed + TOLERANCE_SECONDS ? TIMER_CERTAIN : TIMER_POSSIBLE;
    if (fabs(fabs(decrease) - elapsed) > TOLERANCE_SECONDS)
        return TIMER_NO;
    /* "14:30" may be a time of day, and not minutes and seconds. */
    if (is_in_seconds || strchr(old[at], ':'))
        return TIMER_POSSIBLE;

    bool is_money = g_regex_match_simple(CURRENCY "\\s*$", text_before, 0, 0) ||
                    g_regex_match_simple("^\\s*" CURRENCY, text_after, 0, 0) ||
                    strpbrk(old[at], ".,");
    return decrease > 0 && !is_money ? TIMER_POSSIBLE : TIMER_NO;
}

const Screen *timer_advance(Arena *arena, const Screen *before, const Screen *after,
                            gint64 elapsed_ms, TimerEvidence required)
{
    ScreenElement *elements = ARENA_NEW(arena, ScreenElement, before->count);
    for (int i = 0; i < before->count; i++) {
        elements[i] = before->elements[i];
        const ScreenElement *later = counterpart_find(before, &elements[i], after);
        if (later && timer_compare(elements[i].label, later->label, elapsed_ms) >= required) {
            elements[i].label = later->label;
            elements[i].rect = later->rect;
        }
    }
    Screen *copy = ARENA_NEW(arena, Screen, 1);
    *copy = *before;
    copy->elements = elements;
    return copy;
}
