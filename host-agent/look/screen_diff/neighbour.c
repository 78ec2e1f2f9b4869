#include "screen_diff/neighbour.h"

#include "screen/rect.h"

#define FAR G_MAXINT64

typedef gint64 Distance(const Screen *screen, const ScreenElement *element,
                        const ScreenElement *other);

/* A button says what it does, and not what it does that to. */
static bool names_a_thing(const ScreenElement *element)
{
    return element->role != ROLE_BUTTON && !(element->state & ELEMENT_EDITABLE);
}

static gint64 around(const Screen *screen G_GNUC_UNUSED, const ScreenElement *element,
                     const ScreenElement *other)
{
    bool holds = other->id < element->id && rect_encloses(other->rect, element->rect);
    return holds ? rect_area(other->rect) : FAR;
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

/* What comes before it goes first, and what other lines have too, such as a date, goes last. */
static gint64 in_line(const Screen *screen, const ScreenElement *element,
                      const ScreenElement *other)
{
    if (!names_a_thing(other) || !rect_shares_line(element->rect, other->rect))
        return FAR;
    int rank = (other->rect.x > element->rect.x) + 2 * is_repeated(screen, other);
    return (gint64)rank * G_MAXUINT + ABS(element->rect.x - other->rect.x);
}

static gint64 before(const Screen *screen G_GNUC_UNUSED, const ScreenElement *element,
                     const ScreenElement *other)
{
    return names_a_thing(other) && other->id < element->id ? element->id - other->id : FAR;
}

/* A button with no name of its own has its row's. The row is all that tells the two apart, since a
 * row that loses its last button reads as a button itself. */
static bool may_serve(const ScreenElement *element, const ScreenElement *other, Nearness nearness)
{
    return other->label && other->role != ROLE_LIST && other->role != ROLE_DIALOG &&
           (g_strcmp0(other->label, element->label) != 0 ||
            (nearness == NEIGHBOUR_AROUND && element->role == ROLE_BUTTON));
}

Neighbour neighbour_of(const Screen *screen, const ScreenElement *element)
{
    static Distance *const measures[] = {
        [NEIGHBOUR_AROUND] = around, [NEIGHBOUR_IN_LINE] = in_line, [NEIGHBOUR_BEFORE] = before};

    for (Nearness nearness = 0; nearness < NEIGHBOUR_NONE; nearness++) {
        const char *label = NULL;
        gint64 least = FAR;
        for (int i = 0; i < screen->count; i++) {
            const ScreenElement *other = &screen->elements[i];
            gint64 distance = may_serve(element, other, nearness)
                                  ? measures[nearness](screen, element, other)
                                  : FAR;
            if (distance < least) {
                least = distance;
                label = other->label;
            }
        }
        if (label)
            return (Neighbour){label, nearness};
    }
    return (Neighbour){NULL, NEIGHBOUR_NONE};
}

Neighbour neighbour_leading(const Screen *screen, const ScreenElement *element, int distance)
{
    const ScreenElement *other = NULL;
    for (int id = element->id - 1; id >= element->id - distance; id--) {
        other = screen_element(screen, id);
        if (!other || !other->label || !(other->role == ROLE_TEXT || other->role == ROLE_HEADING))
            return (Neighbour){NULL, NEIGHBOUR_NONE};
    }
    bool is_in_line = other && rect_shares_line(other->rect, element->rect);
    return (Neighbour){other ? other->label : NULL,
                       is_in_line ? NEIGHBOUR_IN_LINE : NEIGHBOUR_BEFORE};
}
