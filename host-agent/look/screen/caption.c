#include "screen/caption.h"

#include "screen/rect.h"

#include <string.h>

enum {
    /* A longer text above a field is prose, and not its caption. */
    MAX_CAPTION_LENGTH = 40,
    FAR = G_MAXINT,
};

typedef gint64 Distance(const ScreenElement *control, const ScreenElement *other);

static bool is_text(const ScreenElement *element)
{
    return element->role == ROLE_TEXT;
}

static gint64 distance_around(const ScreenElement *control, const ScreenElement *other)
{
    bool is_row = other->role == ROLE_ROW || other->role == ROLE_BUTTON;
    return is_row && rect_holds(other->rect, rect_centre(control->rect)) ? other->rect.height : FAR;
}

static gint64 distance_beside(const ScreenElement *control, const ScreenElement *other)
{
    if (!is_text(other) || !rect_shares_line(control->rect, other->rect))
        return FAR;
    int gap_before = control->rect.x - rect_right(other->rect);
    int gap_after = other->rect.x - rect_right(control->rect);
    /* What follows a field is its unit, or the next field's caption. */
    if (gap_after >= 0 && (control->state & ELEMENT_EDITABLE))
        return FAR;
    return MAX(gap_before, gap_after);
}

static gint64 distance_above(const ScreenElement *control, const ScreenElement *other)
{
    bool takes_input = (control->state & ELEMENT_EDITABLE) || control->option_count > 0;
    if (!takes_input || !is_text(other) || g_utf8_strlen(other->label, -1) > MAX_CAPTION_LENGTH)
        return FAR;
    int gap = control->rect.y - rect_bottom(other->rect);
    int indent = ABS(other->rect.x - control->rect.x);
    int reach = control->rect.height;
    return other->rect.y < control->rect.y && gap <= reach && indent <= reach ? gap + indent : FAR;
}

const char *caption_find(const ScreenElement *elements, int count, const ScreenElement *control)
{
    static Distance *const measures[] = {distance_around, distance_beside, distance_above};

    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        const char *caption = NULL;
        gint64 nearest = FAR;
        for (const ScreenElement *other = elements; other < elements + count; other++) {
            gint64 distance = other->label ? measures[i](control, other) : FAR;
            if (distance < nearest) {
                nearest = distance;
                caption = other->label;
            }
        }
        if (caption)
            return caption;
    }
    return NULL;
}
