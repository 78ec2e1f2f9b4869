#include "flow/same_record.h"

#include "flow/similar_items.h"
#include "screen/rect.h"

#include <string.h>

static bool has_digit(const ScreenElement *element)
{
    return element->label && strpbrk(element->label, G_CSET_DIGITS);
}

static int group_size(const Screen *screen, const ScreenElement *a, const ScreenElement *b)
{
    const ElementGroup group = similar_items_common_group(screen, a, b);
    return group.last_id - group.first_id;
}

/* Whether `other` is a better name for the element's record than `name` is. */
static bool is_closer(const Screen *screen, const ScreenElement *element, const ScreenElement *name,
                      const ScreenElement *other)
{
    const int to_other = group_size(screen, element, other);
    const int to_name = group_size(screen, element, name);
    const bool name_is_in_line = rect_shares_line(name->rect, element->rect);
    if (to_other != to_name)
        return to_other < to_name;
    if (name_is_in_line)
        return false;
    if (rect_shares_line(other->rect, element->rect))
        return true;
    /* A record's name comes before its controls. */
    if (name->id > element->id)
        return other->id < name->id;
    return other->id > name->id && other->id < element->id;
}

bool within_same_record(const Screen *screen, const ScreenElement *element,
                        const ScreenElement *name)
{
    if (element == name)
        return false;
    const ScreenElement *row = similar_items_row_of(screen, element);
    if (row)
        return name == row || name->parent_id == row->id;
    if (similar_items_row_of(screen, name) && name->parent_id != element->id)
        return false;

    const ElementGroup group = similar_items_common_group(screen, element, name);
    const bool record_repeats = similar_items_has_twin(screen, element);
    for (int id = group.first_id; id <= group.last_id; id++) {
        const ScreenElement *other = screen_element(screen, id);
        /* Texts may repeat within a record, and a field's twin may be its neighbour in a row. */
        if (similar_items_are_twins(element, other) &&
            !rect_shares_line(element->rect, other->rect))
            return false;
        /* A card's other texts may hold another record's name, such as its manager's. */
        if (record_repeats && other->role == ROLE_HEADING && name->role != ROLE_HEADING)
            return false;
        if (other == element || other == name || other->role != name->role || !other->label)
            continue;
        /* A card's price or date may stand between its name and its button. */
        const bool is_detail = record_repeats && has_digit(other) && !has_digit(name);
        if (!is_detail && is_closer(screen, element, name, other))
            return false;
    }
    return true;
}
