#include "screen/element.h"

#include "base/text.h"
#include "screen/rect.h"
#include "screen/secret.h"
#include "screen/words.h"

#include <string.h>

enum { MAX_OPTIONS = 60 };

/* The same for every password, so that it does not give the length away. */
static const char PASSWORD_MASK[] = "••••";

static const char *mask(const ScreenBuilder *builder, const char *text)
{
    return secret_mask(builder->scratch, builder->secrets, text);
}

static const char *shorten(const ScreenBuilder *builder, const char *masked, size_t limit)
{
    g_autoptr(Arena) scratch = arena_new();
    const char *folded = words_fold(scratch, masked);
    if (!folded)
        return NULL;
    return arena_strdup(builder->arena, text_shorten(scratch, folded, limit, "…"));
}

const char *element_text(const ScreenBuilder *builder, const char *text, size_t limit)
{
    return shorten(builder, mask(builder, text), limit);
}

bool element_shows_secret(const ScreenBuilder *builder, const RawElement *raw)
{
    return mask(builder, raw->label) != raw->label || mask(builder, raw->value) != raw->value;
}

/* A label that is too long starts where it shows. It is masked first, or the cut could leave half
 * of a secret. */
static const char *short_label(const ScreenBuilder *builder, const char *whole,
                               const char *scrolled_past)
{
    if (!whole || strlen(whole) <= MAX_TEXT_BYTES)
        return whole;
    const char *past = words_fold(builder->scratch, mask(builder, scrolled_past));
    const char *shown = whole;
    while (past && *past && g_utf8_get_char(past) == g_utf8_get_char(shown)) {
        past = g_utf8_next_char(past);
        shown = g_utf8_next_char(shown);
    }
    if (shown != whole)
        shown = arena_printf(builder->scratch, "…%s", words_skip_space(shown));
    return shorten(builder, shown, MAX_TEXT_BYTES);
}

static void set_value(const ScreenBuilder *builder, ScreenElement *element, const char *value)
{
    if (!value || !*value)
        return;
    const char *whole = element->state & ELEMENT_PASSWORD ? PASSWORD_MASK : mask(builder, value);
    element->whole_value = arena_strdup(builder->arena, whole);
    element->value = shorten(builder, whole, MAX_TEXT_BYTES);
}

static void set_options(const ScreenBuilder *builder, ScreenElement *element, const GPtrArray *all)
{
    const char **options = ARENA_NEW(builder->arena, const char *, MIN(all->len, MAX_OPTIONS));
    for (guint i = 0; i < all->len; i++) {
        if (words_are_blank(all->pdata[i]))
            continue;
        if (element->option_count == MAX_OPTIONS)
            element->options_omitted++;
        else
            options[element->option_count++] = element_text(builder, all->pdata[i], MAX_NAME_BYTES);
    }
    element->options = options;
}

ScreenElement element_build(const ScreenBuilder *builder, const RawElement *raw)
{
    Rect rect = rect_intersect(raw->rect, builder->bounds);
    Rect gesture_area = rect_intersect(raw->gesture_area, builder->bounds);
    ScreenElement element = {
        .role = raw->role,
        .whole_label = element_text(builder, raw->label, G_MAXSIZE),
        .state = raw->state,
        .rect = rect,
        .touch = rect_holds(rect, raw->touch) ? raw->touch : rect_centre(rect),
        .test_id = element_text(builder, raw->test_id, MAX_TEXT_BYTES),
        .input = raw->input,
        .format = element_text(builder, raw->format, MAX_NAME_BYTES),
        .gesture_area = rect_is_empty(gesture_area) ? rect : gesture_area,
    };
    element.label = short_label(builder, element.whole_label, raw->scrolled_past);
    if (element_shows_secret(builder, raw))
        element.state |= ELEMENT_SECRET;
    set_value(builder, &element, raw->value);
    if (raw->options)
        set_options(builder, &element, raw->options);
    /* A range holds the value as a number, which cannot be masked. */
    if (raw->range && !(element.state & (ELEMENT_SECRET | ELEMENT_PASSWORD)))
        element.range = (ValueRange *)arena_copy(builder->arena, raw->range, sizeof *raw->range);
    if (raw->scroll)
        element.scroll =
            (ScrollPosition *)arena_copy(builder->arena, raw->scroll, sizeof *raw->scroll);
    return element;
}
