#include "screen/native/covers.h"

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

Covers covers_find(Arena *arena, const Layout *layout, const GPtrArray *elements)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < elements->len; i++)
        g_hash_table_add(listed, node_of(elements->pdata[i]));

    Covers covers = {layout, arena_list(arena), arena_list(arena)};
    for (guint i = layout->nodes->len; i > 0; i--) {
        Node *node = layout->nodes->pdata[i - 1];
        bool fills_screen = layout_fills_screen(layout, node->element.rect);
        bool is_list = node->element.state & ELEMENT_SCROLLABLE || node->traits & NODE_COLLECTION;
        /* A backdrop takes taps without being listed. */
        if (node->traits & NODE_CLICKABLE &&
            (fills_screen || g_hash_table_contains(listed, node))) {
            if (covers.controls->len < MAX_COVERS)
                g_ptr_array_add(covers.controls, node);
        } else if (!fills_screen && !is_list && covers.others->len < MAX_COVERS) {
            g_ptr_array_add(covers.others, node);
        }
    }
    return covers;
}

/* 0 if it is no cover of `node`. A source often describes one control twice, with one rectangle. */
static CoverKinds kind_of(const Node *cover, bool is_control, const Node *node)
{
    Rect rect = cover->element.rect;
    if (rect_equal(rect, node->element.rect))
        return 0;
    if (node_contains(node, cover))
        return is_control ? COVER_OWN : 0;
    if (is_control)
        return COVER_CONTROL;
    bool may_be_label = rect_encloses(node->element.rect, rect) && !(cover->traits & NODE_MESSAGE);
    return cover->shows_text && !may_be_label ? COVER_CONTENT : COVER_POSSIBLE;
}

/* Steps through the covers of one node that lie over one area. */
typedef struct {
    const Covers *covers;
    const Node *node;
    Rect area;
    CoverKinds kinds;
    guint index;
} CoverSearch;

static const Node *next_cover(CoverSearch *search)
{
    const GPtrArray *controls = search->covers->controls, *others = search->covers->others;
    while (search->index < controls->len + others->len) {
        guint index = search->index++;
        bool is_control = index < controls->len;
        const Node *cover =
            is_control ? controls->pdata[index] : others->pdata[index - controls->len];
        if (cover->layer > search->node->layer &&
            !rect_is_empty(rect_intersect(cover->element.rect, search->area)) &&
            kind_of(cover, is_control, search->node) & search->kinds)
            return cover;
    }
    return NULL;
}

const Node *covers_at(const Covers *covers, const Node *node, Point point, CoverKinds kinds)
{
    return next_cover(&(CoverSearch){covers, node, {point.x, point.y, 1, 1}, kinds, 0});
}

bool covers_has_backdrop(const Covers *covers, const Node *node)
{
    for (guint i = 0; i < covers->controls->len; i++) {
        const Node *cover = covers->controls->pdata[i];
        if (cover->layer > node->last_layer &&
            layout_fills_screen(covers->layout, cover->element.rect) &&
            rect_encloses(cover->element.rect, node->element.rect))
            return true;
    }
    return false;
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

Rect covers_free_part(const Covers *covers, const Node *node, Rect area, CoverKinds kinds,
                      RectScore *score)
{
    Gaps gaps = subtract(&(Gaps){{area}, 1}, covers->layout->keyboard);
    CoverSearch search = {covers, node, area, kinds, 0};
    for (const Node *cover; gaps.count > 0 && (cover = next_cover(&search));)
        gaps = subtract(&gaps, cover->element.rect);

    Rect best = {0};
    for (int i = 0; i < gaps.count; i++) {
        if (score(gaps.rects[i]) > score(best))
            best = gaps.rects[i];
    }
    return best;
}
