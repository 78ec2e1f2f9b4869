#include "screen/native/touch_point.h"

#include "screen/rect.h"

/* Bounds on the work for one element. No list holds so many controls, and few leave so many gaps.
 */
enum {
    MAX_COVERS = 250,
    MAX_GAPS = 32,
};

typedef struct {
    Rect rects[MAX_GAPS];
    int count;
} Gaps;

/* The topmost nodes that keep a touch from those below. A backdrop does so without being listed. */
static GPtrArray *find_covers(Arena *arena, const Layout *layout, const GPtrArray *elements)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < elements->len; i++)
        g_hash_table_add(listed, node_of(elements->pdata[i]));

    GPtrArray *covers = arena_list(arena);
    for (guint i = layout->nodes->len; i > 0 && covers->len < MAX_COVERS; i--) {
        Node *node = layout->nodes->pdata[i - 1];
        if (node->traits & NODE_CLICKABLE && (g_hash_table_contains(listed, node) ||
                                              layout_fills_screen(layout, node->element.rect)))
            g_ptr_array_add(covers, node);
    }
    return covers;
}

/* A source often describes one control twice, and then neither is in the other's way. */
static bool is_drawn_over(const Node *cover, const Node *node)
{
    return cover->layer > node->layer && !rect_equal(cover->element.rect, node->element.rect);
}

static Gaps subtract(const Gaps *gaps, Rect cover)
{
    Gaps left = {.count = 0};
    for (int i = 0; i < gaps->count; i++) {
        Rect gap = gaps->rects[i];
        Rect hole = rect_intersect(gap, cover);
        /* With no hole, the last of these is the whole gap. */
        hole = rect_is_empty(hole) ? (Rect){gap.x, gap.y, 0, 0} : hole;
        const Rect sides[] = {
            {gap.x, gap.y, gap.width, hole.y - gap.y},
            {gap.x, hole.y, hole.x - gap.x, hole.height},
            {rect_right(hole), hole.y, rect_right(gap) - rect_right(hole), hole.height},
            {gap.x, rect_bottom(hole), gap.width, rect_bottom(gap) - rect_bottom(hole)},
        };
        for (size_t side = 0; side < G_N_ELEMENTS(sides) && left.count < MAX_GAPS; side++) {
            if (!rect_is_empty(sides[side]))
                left.rects[left.count++] = sides[side];
        }
    }
    return left;
}

static int shorter_side(Rect rect)
{
    return MIN(rect.width, rect.height);
}

/* The part of a node that nothing lies over and that best fits a finger. Empty if there is none. */
static Rect widest_gap(const Layout *layout, const GPtrArray *covers, const Node *node)
{
    Gaps gaps = subtract(&(Gaps){{node->element.rect}, 1}, layout->keyboard);
    for (guint i = 0; i < covers->len && gaps.count > 0; i++) {
        const Node *cover = covers->pdata[i];
        if (is_drawn_over(cover, node) &&
            !rect_is_empty(rect_intersect(cover->element.rect, node->element.rect)))
            gaps = subtract(&gaps, cover->element.rect);
    }
    Rect widest = {0};
    for (int i = 0; i < gaps.count; i++)
        widest = shorter_side(gaps.rects[i]) > shorter_side(widest) ? gaps.rects[i] : widest;
    return widest;
}

static const Node *cover_at(const GPtrArray *covers, const Node *node, Point point)
{
    for (guint i = 0; i < covers->len; i++) {
        const Node *cover = covers->pdata[i];
        if (rect_holds(cover->element.rect, point) && is_drawn_over(cover, node))
            return cover;
    }
    return NULL;
}

static bool is_behind_backdrop(const Layout *layout, const GPtrArray *covers, const Node *node)
{
    for (guint i = 0; i < covers->len; i++) {
        const Node *cover = covers->pdata[i];
        if (cover->layer > node->last_layer && layout_fills_screen(layout, cover->element.rect) &&
            rect_encloses(cover->element.rect, node->element.rect))
            return true;
    }
    return false;
}

static void avoid_keyboard(RawElement *element, Rect keyboard)
{
    if (rect_encloses(keyboard, element->rect)) {
        element->state |= ELEMENT_COVERED;
        return;
    }
    Rect shown = rect_outside_bar(element->rect, keyboard);
    if (!rect_is_empty(shown) && !rect_equal(shown, element->rect)) {
        element->rect = shown;
        element->touch = rect_centre(shown);
    }
}

static void choose_point(const Layout *layout, const GPtrArray *covers, Node *node)
{
    RawElement *element = &node->element;
    avoid_keyboard(element, layout->keyboard);
    const Node *cover = cover_at(covers, node, element->touch);
    if (!cover && !rect_holds(layout->keyboard, element->touch))
        return;
    element->hidden = is_behind_backdrop(layout, covers, node);
    /* A swipe may start on one of a list's rows. */
    if (element->hidden || element->state & ELEMENT_COVERED || element->role == ROLE_LIST)
        return;

    Rect gap = widest_gap(layout, covers, node);
    if (!rect_is_empty(gap))
        element->touch = rect_centre(gap);
    else if (node->traits & NODE_CLICKABLE && cover && !node_contains(node, cover))
        element->hidden = true;
}

void touch_points_choose(Arena *arena, const Layout *layout, const GPtrArray *elements)
{
    const GPtrArray *covers = find_covers(arena, layout, elements);
    for (guint i = 0; i < elements->len; i++) {
        RawElement *element = elements->pdata[i];
        if (!element->hidden)
            choose_point(layout, covers, node_of(element));
    }
}
