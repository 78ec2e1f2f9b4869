#include "screen/caption.h"

#include "screen/rect.h"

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

static bool is_short_text(const ScreenElement *element)
{
    return is_text(element) && g_utf8_strlen(element->label, -1) <= MAX_CAPTION_LENGTH;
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
    bool takes_input =
        control->role & (ROLE_FIELD | ROLE_SLIDER) || control->option_count > 0 || control->input;
    if (!takes_input || !is_short_text(other))
        return FAR;
    int gap = control->rect.y - rect_bottom(other->rect);
    int indent = ABS(other->rect.x - control->rect.x);
    int reach = control->rect.height;
    return other->rect.y < control->rect.y && gap <= reach && indent <= reach ? gap + indent : FAR;
}

static gint64 distance_below(const ScreenElement *control, const ScreenElement *other)
{
    int gap = other->rect.y - rect_bottom(control->rect);
    bool is_below =
        other->rect.y > control->rect.y && !rect_shares_line(control->rect, other->rect);
    return is_below && is_short_text(other) && gap <= control->rect.height ? gap : FAR;
}

static gint64 distance_in_list(const ScreenElement *control, const ScreenElement *other)
{
    if (!(control->role & ROLES_INPUT) || !is_short_text(other))
        return FAR;
    /* A text before the control wins over any after it. */
    return other->id < control->id ? control->id - other->id : other->id;
}

static gint64 distance_to_heading(const ScreenElement *control, const ScreenElement *other)
{
    bool is_heading_before = other->role == ROLE_HEADING && other->id < control->id;
    return is_heading_before && control->role & ROLES_INPUT ? control->id - other->id : FAR;
}

/* NULL if the group has no element with one of `roles`, or several. */
static const ScreenElement *only_element(const Screen *screen, const ElementGroup *group,
                                         Role roles)
{
    const ScreenElement *only = NULL;
    for (int id = group->first_id; id <= group->last_id; id++) {
        const ScreenElement *element = screen_element(screen, id);
        if (!(element->role & roles))
            continue;
        if (only)
            return NULL;
        only = element;
    }
    return only;
}

/* The largest container in which it alone has one of `roles`, short of the whole screen. May be
 * NULL. */
static const ElementGroup *own_group(const Screen *screen, const ScreenElement *control, Role roles)
{
    const ElementGroup *own = NULL;
    for (const ElementGroup *group = control->group; group && group->parent;
         group = group->parent) {
        if (only_element(screen, group, roles) != control)
            break;
        own = group;
    }
    return own;
}

static bool captions_another_input(const Screen *screen, const ScreenElement *control,
                                   const ScreenElement *text)
{
    if (!(control->role & ROLES_INPUT) || !is_text(text) || !text->group)
        return false;
    const ScreenElement *owner = only_element(screen, text->group, ROLES_CONTROL);
    return owner && owner != control && owner->role == control->role;
}

static bool is_wheel_entry(const Screen *screen, const ScreenElement *element)
{
    const ScreenElement *parent = screen_element(screen, element->parent_id);
    return parent && parent->role == ROLE_PICKER;
}

static const char *nearest_label(const Screen *screen, const ScreenElement *control,
                                 const ElementGroup *within, Distance *measure)
{
    const char *label = NULL;
    gint64 nearest = FAR;
    for (int id = within->first_id; id <= within->last_id; id++) {
        const ScreenElement *other = screen_element(screen, id);
        gint64 distance =
            other->label && !is_wheel_entry(screen, other) ? measure(control, other) : FAR;
        if (distance < nearest && !captions_another_input(screen, control, other)) {
            nearest = distance;
            label = other->label;
        }
    }
    return label;
}

const char *caption_find(const Screen *screen, const ScreenElement *control)
{
    const ElementGroup all = {1, screen->count, NULL};
    const ElementGroup *own = own_group(screen, control, ROLES_CONTROL);
    const ElementGroup *section = own_group(screen, control, ROLES_INPUT);
    /* Structure comes before position. */
    const struct {
        const ElementGroup *within;
        Distance *measure;
    } searches[] = {
        {&all, distance_around}, {own, distance_beside},         {own, distance_above},
        {own, distance_below},   {&all, distance_beside},        {&all, distance_above},
        {own, distance_in_list}, {section, distance_to_heading},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        if (!searches[i].within)
            continue;
        const char *label = nearest_label(screen, control, searches[i].within, searches[i].measure);
        if (label)
            return label;
    }
    return NULL;
}
