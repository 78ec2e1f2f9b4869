#include "screen/native/touch_point.h"

#include "screen/native/covers.h"
#include "screen/rect.h"

enum {
    /* A free strip that is thinner than this part of the element is too easy to miss. */
    MIN_FREE_FRACTION = 5,
    MAX_ROW_WRAPPERS = 8,
};

static const CoverKinds CONTROLS = COVER_CONTROL | COVER_OWN;

static gint64 shorter_side(Rect rect)
{
    return MIN(rect.width, rect.height);
}

static void avoid_keyboard(Node *node, Rect keyboard)
{
    RawElement *element = &node->element;
    if (rect_encloses(keyboard, element->rect)) {
        element->state |= ELEMENT_COVERED;
        return;
    }
    Rect shown = rect_outside_bar(element->rect, keyboard);
    if (rect_is_empty(shown))
        return;
    element->rect = shown;
    Rect touch_area = rect_intersect(node->touch_area, shown);
    node->touch_area = rect_is_empty(touch_area) ? shown : touch_area;
}

/* Moves the touch point clear of these covers, unless it already is. False if there is no room. */
static bool avoid(const Covers *covers, Node *node, CoverKinds kinds, gint64 min_side)
{
    RawElement *element = &node->element;
    if (!covers_at(covers, node, element->touch, kinds) &&
        !rect_holds(covers->layout->keyboard, element->touch))
        return true;
    Rect gap = covers_free_part(covers, node, node->touch_area, kinds, shorter_side);
    if (shorter_side(gap) < MAX(min_side, 1))
        return false;
    element->touch = rect_centre(gap);
    return true;
}

/* A card may lay one clear, nameless view over all of its content. */
static bool takes_taps_for(const Node *cover, const Node *node)
{
    const Node *card = cover->parent;
    return !cover->element.label && card->parent && node_contains(card, node) &&
           rect_equal(cover->element.rect, card->element.rect);
}

static void choose_point(const Covers *covers, Node *node)
{
    RawElement *element = &node->element;
    /* A swipe may start on one of a list's rows. */
    if (element->state & ELEMENT_COVERED || element->role == ROLE_LIST)
        return;
    gint64 finger = shorter_side(node->touch_area) / MIN_FREE_FRACTION;
    if (avoid(covers, node, CONTROLS | COVER_CONTENT | COVER_POSSIBLE, finger))
        return;
    gint64 sliver = shorter_side(covers->layout->screen) / 100;
    if (avoid(covers, node, CONTROLS | COVER_CONTENT, MIN(finger, sliver)))
        return;

    bool is_clear_of_controls = avoid(covers, node, CONTROLS, 0);
    if (!is_clear_of_controls && node->traits & NODE_CLICKABLE &&
        covers_at(covers, node, element->touch, COVER_CONTROL)) {
        element->hidden = true;
        return;
    }
    /* A view may take taps without saying so, so this holds for a text too. */
    const Node *control = covers_at(covers, node, element->touch, COVER_CONTROL);
    if ((control && !takes_taps_for(control, node)) ||
        covers_at(covers, node, element->touch, COVER_CONTENT))
        element->state |= ELEMENT_OBSCURED;
}

/* A text's view may be only as wide as its words, in a row that is as wide as the screen. */
static Rect widen_to_row(const Node *text)
{
    Rect area = text->element.rect;
    const Node *row = text->parent;
    for (int i = 0; i < MAX_ROW_WRAPPERS && row->parent && rect_equal(row->extent, text->extent);
         i++) {
        if (row->element.rect.width > area.width)
            area = (Rect){row->element.rect.x, area.y, row->element.rect.width, area.height};
        row = row->parent;
    }
    return area;
}

static Rect choose_gesture_area(const Covers *covers, const Node *node)
{
    Rect area = node->element.role == ROLE_TEXT ? widen_to_row(node) : node->element.rect;
    const CoverKinds certain = COVER_CONTROL | COVER_CONTENT;
    Rect gap = covers_free_part(covers, node, area, certain | COVER_POSSIBLE, rect_area);
    if (MIN_FREE_FRACTION * rect_area(gap) >= rect_area(area))
        return gap;
    return covers_free_part(covers, node, area, certain, rect_area);
}

void touch_points_choose(Arena *arena, const Layout *layout, const GPtrArray *elements)
{
    const Covers covers = covers_find(arena, layout, elements);
    for (guint i = 0; i < elements->len; i++) {
        RawElement *element = elements->pdata[i];
        Node *node = node_of(element);
        if (element->hidden)
            continue;
        avoid_keyboard(node, layout->keyboard);
        element->touch = rect_centre(node->touch_area);
        bool is_under_control = covers_at(&covers, node, element->touch, CONTROLS) ||
                                rect_holds(layout->keyboard, element->touch);
        element->hidden = is_under_control && covers_has_backdrop(&covers, node);
        if (element->hidden)
            continue;
        choose_point(&covers, node);
        element->gesture_area = choose_gesture_area(&covers, node);
    }
}
