#include "screen_diff/unchanged.h"

#include "screen/rect.h"
#include "screen_diff/screen_diff.h"
#include "screen_diff/timer.h"

static bool differ_only_in_times(const char *a, const char *b)
{
    g_auto(GStrv) a_rest = g_regex_split_simple("[0-9]+(?::[0-9]{2})+", a, 0, 0);
    g_auto(GStrv) b_rest = g_regex_split_simple("[0-9]+(?::[0-9]{2})+", b, 0, 0);
    return g_strv_equal((const char *const *)a_rest, (const char *const *)b_rest);
}

/* A bare number that has gone down may be a quantity, so only seconds and "9:41" count as timers.
 */
static bool same_text(const char *before, const char *after, gint64 elapsed_ms)
{
    if (g_strcmp0(before, after) == 0)
        return true;
    const TimerEvidence evidence = timer_compare(before, after, elapsed_ms);
    if (evidence == TIMER_POSSIBLE)
        return differ_only_in_times(before, after);
    return evidence == TIMER_CERTAIN;
}

static bool is_message(const Screen *screen, const char *text)
{
    return text && screen_diff_has_message(screen, text);
}

static GPtrArray *lasting_elements(Arena *arena, const Screen *screen)
{
    GPtrArray *elements = arena_list(arena);
    for (int i = 0; i < screen->count; i++) {
        if (!is_message(screen, screen->elements[i].whole_label))
            g_ptr_array_add(elements, (void *)&screen->elements[i]);
    }
    return elements;
}

static GPtrArray *lasting_texts(Arena *arena, const Screen *screen)
{
    GPtrArray *texts = arena_list(arena);
    for (int i = 0; i < screen->text_count; i++) {
        if (!is_message(screen, screen->texts[i]))
            g_ptr_array_add(texts, (char *)screen->texts[i]);
    }
    return texts;
}

static bool same_element(const ScreenElement *a, const ScreenElement *b, gint64 elapsed_ms)
{
    const ElementState ignored = ELEMENT_VOLATILE | ELEMENT_OBSCURED;
    if (a->role != b->role || (a->state & ~ignored) != (b->state & ~ignored))
        return false;
    return g_strcmp0(a->whole_value, b->whole_value) == 0 &&
           same_text(a->label, b->label, elapsed_ms);
}

static bool same_elements(const GPtrArray *before, const GPtrArray *after, gint64 elapsed_ms,
                          bool positions_count)
{
    if (before->len != after->len)
        return false;
    for (guint i = 0; i < before->len; i++) {
        const ScreenElement *old = before->pdata[i], *new = after->pdata[i];
        if (!same_element(old, new, elapsed_ms))
            return false;
        if (positions_count && !rect_equal(old->rect, new->rect))
            return false;
    }
    return true;
}

static bool same_texts(const GPtrArray *before, const GPtrArray *after, gint64 elapsed_ms)
{
    if (before->len != after->len)
        return false;
    for (guint i = 0; i < before->len; i++) {
        if (!same_text(before->pdata[i], after->pdata[i], elapsed_ms))
            return false;
    }
    return true;
}

bool screen_is_unchanged(const Screen *before, const Screen *after, gint64 elapsed_ms,
                         bool positions_count)
{
    if (g_strcmp0(before->place, after->place) != 0 || g_strcmp0(before->app, after->app) != 0)
        return false;
    if (before->keyboard != after->keyboard)
        return false;
    if (positions_count && before->scroll != after->scroll)
        return false;
    for (int i = 0; i < after->message_count; i++) {
        if (!is_message(before, after->messages[i]))
            return false;
    }
    g_autoptr(Arena) arena = arena_new();
    if (!same_elements(lasting_elements(arena, before), lasting_elements(arena, after), elapsed_ms,
                       positions_count))
        return false;
    return same_texts(lasting_texts(arena, before), lasting_texts(arena, after), elapsed_ms);
}
