#include "screen/touch.h"

#include "screen/rect.h"

/* Bounds on the work for one element. No list holds so many controls, and few leave so many gaps.
 */
enum {
    MOST_COVERS = 250,
    MOST_GAPS = 32,
};

typedef struct {
    Rect rects[MOST_GAPS];
    int count;
} Gaps;

/* The topmost nodes that keep a touch from those below. A backdrop does so without being listed. */
static GPtrArray *find_covers(Arena *arena, const Layout *layout, const GPtrArray *elements)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < elements->len; i++)
        g_hash_table_add(listed, node_of(elements->pdata[i]));

    GPtrArray *covers = arena_list(arena);
    for (guint i = layout->nodes->len; i > 0 && covers->len < MOST_COVERS; i--) {
        Node *node = layout->nodes->pdata[i - 1];
        if (node->traits & NODE_TAKES_TAP &&
            (g_hash_table_contains(listed, node) || layout_is_vast(layout, node->element.rect)))
            g_ptr_array_add(covers, node);
    }
    return covers;
}

/* A source often describes one control twice, and then neither is in the other's way. */
static bool lies_over(const Node *cover, const Node *node)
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
        for (size_t side = 0; side < G_N_ELEMENTS(sides) && left.count < MOST_GAPS; side++) {
            if (!rect_is_empty(sides[side]))
                left.rects[left.count++] = sides[side];
        }
    }
    return left;
}

static int girth(Rect rect)
{
    return MIN(rect.width, rect.height);
}

/* The part of a node that nothing lies over and that best fits a finger. Empty if there is none. */
static Rect widest_gap(const Layout *layout, const GPtrArray *covers, const Node *node)
{
    Gaps gaps = subtract(&(Gaps){{node->element.rect}, 1}, layout->keyboard);
    for (guint i = 0; i < covers->len && gaps.count > 0; i++) {
        const Node *cover = covers->pdata[i];
        if (lies_over(cover, node) &&
            !rect_is_empty(rect_intersect(cover->element.rect, node->element.rect)))
            gaps = subtract(&gaps, cover->element.rect);
    }
    Rect widest = {0};
    for (int i = 0; i < gaps.count; i++)
        widest = girth(gaps.rects[i]) > girth(widest) ? gaps.rects[i] : widest;
    return widest;
}

static const Node *cover_at(const GPtrArray *covers, const Node *node, Point point)
{
    for (guint i = 0; i < covers->len; i++) {
        const Node *cover = covers->pdata[i];
        if (rect_holds(cover->element.rect, point) && lies_over(cover, node))
            return cover;
    }
    return NULL;
}

static bool is_behind_backdrop(const Layout *layout, const GPtrArray *covers, const Node *node)
{
    for (guint i = 0; i < covers->len; i++) {
        const Node *cover = covers->pdata[i];
        if (cover->layer > node->last_layer && layout_is_vast(layout, cover->element.rect) &&
            rect_encloses(cover->element.rect, node->element.rect))
            return true;
    }
    return false;
}

static void clear_keyboard(DraftElement *element, Rect keyboard)
{
    if (rect_encloses(keyboard, element->rect)) {
        element->state |= ELEMENT_COVERED;
        return;
    }
    Rect shown = rect_beyond(element->rect, keyboard);
    if (!rect_is_empty(shown) && !rect_equal(shown, element->rect)) {
        element->rect = shown;
        element->touch = rect_centre(shown);
    }
}

static void aim(const Layout *layout, const GPtrArray *covers, Node *node)
{
    DraftElement *element = &node->element;
    clear_keyboard(element, layout->keyboard);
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
    else if (node->traits & NODE_TAKES_TAP && cover && !node_holds(node, cover))
        element->hidden = true;
}

void touch_aim(Arena *arena, const Layout *layout, const GPtrArray *elements)
{
    const GPtrArray *covers = find_covers(arena, layout, elements);
    for (guint i = 0; i < elements->len; i++) {
        DraftElement *element = elements->pdata[i];
        if (!element->hidden)
            aim(layout, covers, node_of(element));
    }
}
