#include "screen_diff/neighbour.h"

#include "screen/rect.h"

#define NO_MATCH G_MAXINT64

typedef gint64 Distance(const Screen *screen, const ScreenElement *element,
                        const ScreenElement *other);

/* A button's label names an action, and a field's names an input. Neither names a record. */
static bool can_name_record(const ScreenElement *element)
{
    return element->role != ROLE_BUTTON && !(element->state & ELEMENT_EDITABLE);
}

static gint64 distance_around(const Screen *screen G_GNUC_UNUSED, const ScreenElement *element,
                              const ScreenElement *other)
{
    bool holds = other->id < element->id && rect_encloses(other->rect, element->rect);
    return holds ? rect_area(other->rect) : NO_MATCH;
}

static bool is_repeated(const Screen *screen, const ScreenElement *element)
{
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *other = &screen->elements[i];
        if (g_strcmp0(other->label, element->label) == 0 &&
            !rect_shares_line(other->rect, element->rect))
            return true;
    }
    return false;
}

/* Prefers a text to the left of the element, and one that other lines do not repeat, as they may
 * repeat a date. */
static gint64 distance_in_line(const Screen *screen, const ScreenElement *element,
                               const ScreenElement *other)
{
    if (!can_name_record(other) || !rect_shares_line(element->rect, other->rect))
        return NO_MATCH;
    int rank = (other->rect.x > element->rect.x) + 2 * is_repeated(screen, other);
    return (gint64)rank * G_MAXUINT + ABS(element->rect.x - other->rect.x);
}

static gint64 distance_before(const Screen *screen G_GNUC_UNUSED, const ScreenElement *element,
                              const ScreenElement *other)
{
    return can_name_record(other) && other->id < element->id ? element->id - other->id : NO_MATCH;
}

/* A neighbour's label must differ from the element's. The exception is the row around a button,
 * since a button with no name of its own takes its row's label. */
static bool can_be_neighbour(const ScreenElement *element, const ScreenElement *other,
                             Nearness nearness)
{
    return other->label && other->role != ROLE_LIST && other->role != ROLE_DIALOG &&
           (g_strcmp0(other->label, element->label) != 0 ||
            (nearness == NEIGHBOUR_AROUND && element->role == ROLE_BUTTON));
}

static bool is_named_by_guess(const ScreenElement *element)
{
    return element->role != ROLE_ROW && (element->state & ELEMENT_LABEL_GUESSED);
}

Neighbour neighbour_of(const Screen *screen, const ScreenElement *element)
{
    static Distance *const measures[] = {[NEIGHBOUR_AROUND] = distance_around,
                                         [NEIGHBOUR_IN_LINE] = distance_in_line,
                                         [NEIGHBOUR_BEFORE] = distance_before};

    for (Nearness nearness = 0; nearness < NEIGHBOUR_NONE; nearness++) {
        const ScreenElement *nearest = NULL;
        gint64 least = NO_MATCH;
        for (int i = 0; i < screen->count; i++) {
            const ScreenElement *other = &screen->elements[i];
            if (!can_be_neighbour(element, other, nearness))
                continue;
            gint64 distance = measures[nearness](screen, element, other);
            if (distance < least) {
                least = distance;
                nearest = other;
            }
        }
        if (nearest)
            return (Neighbour){nearest->label, nearness, is_named_by_guess(nearest),
                               nearest->state & ELEMENT_VOLATILE};
    }
    return (Neighbour){.nearness = NEIGHBOUR_NONE};
}

Neighbour neighbour_leading(const Screen *screen, const ScreenElement *element, int distance)
{
    const ScreenElement *other = NULL;
    for (int id = element->id - 1; id >= element->id - distance; id--) {
        other = screen_element(screen, id);
        if (!other || !other->label || !(other->role == ROLE_TEXT || other->role == ROLE_HEADING))
            return (Neighbour){.nearness = NEIGHBOUR_NONE};
    }
    if (!other)
        return (Neighbour){.nearness = NEIGHBOUR_BEFORE};
    const bool is_in_line = rect_shares_line(other->rect, element->rect);
    return (Neighbour){.label = other->label,
                       .nearness = is_in_line ? NEIGHBOUR_IN_LINE : NEIGHBOUR_BEFORE,
                       .is_volatile = other->state & ELEMENT_VOLATILE};
}
