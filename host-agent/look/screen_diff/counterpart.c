#include "screen_diff/counterpart.h"

#include "screen/rect.h"

static bool overlaps(const ScreenElement *a, const ScreenElement *b)
{
    return a->role == b->role && !rect_is_empty(rect_intersect(a->rect, b->rect));
}

const ScreenElement *counterpart_find(const Screen *screen, const ScreenElement *element,
                                      const Screen *other)
{
    const ScreenElement *same_id = screen_element(other, element->id);
    if (screen->count == other->count && same_id && overlaps(element, same_id))
        return same_id;
    for (int i = 0; i < other->count; i++) {
        const ScreenElement *candidate = &other->elements[i];
        if (overlaps(element, candidate) && candidate->rect.y == element->rect.y)
            return candidate;
    }
    return NULL;
}
