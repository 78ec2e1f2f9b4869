#include "flow/scroll_area.h"

#include "flow/similar_items.h"
#include "screen/rect.h"

enum {
    EDGE_SLACK = 2,
    /* A scroll moves an area by 60%, so a list is at some time whole or this much of the area. */
    ENOUGH_SHOWN_PERCENT = 35,
    FILLING_PERCENT = 80,
};

static bool is_list(const ScreenElement *element)
{
    return (element->state & ELEMENT_SCROLLABLE) && !(element->role & ROLES_INPUT);
}

static const ScreenElement *list_around(const Screen *screen, const ScreenElement *element)
{
    const ScreenElement *list = similar_items_list_of(screen, element);
    while (list && !is_list(list))
        list = similar_items_list_of(screen, list);
    return list;
}

static GPtrArray *list_contents(Arena *arena, const Screen *screen, const ScreenElement *list)
{
    GPtrArray *contents = arena_list(arena);
    for (int i = 0; i < screen->count; i++) {
        if (list_around(screen, &screen->elements[i]) == list)
            g_ptr_array_add(contents, (void *)&screen->elements[i]);
    }
    return contents;
}

GPtrArray *scroll_area_inner_lists(Arena *arena, const Screen *screen, const ScreenElement *list)
{
    const GPtrArray *contents = list_contents(arena, screen, list);
    GPtrArray *lists = arena_list(arena);
    for (guint i = 0; i < contents->len; i++) {
        if (is_list(contents->pdata[i]))
            g_ptr_array_add(lists, contents->pdata[i]);
    }
    return lists;
}

/* An iOS scroll bar rounds its percentage, and shows even if there is nothing to scroll. */
bool scroll_area_reports_ends(const Screen *screen, const ScreenElement *list)
{
    return !list || (list->scroll && screen->kind != SCREEN_IOS);
}

/* A pager or a web view around one list. A swipe on it would only move that list. */
static bool is_filled_by_list(const GPtrArray *contents, const ScreenElement *list)
{
    for (guint i = 0; i < contents->len; i++) {
        const ScreenElement *inner = contents->pdata[i];
        if (is_list(inner) &&
            rect_area(inner->rect) * 100 >= rect_area(list->rect) * FILLING_PERCENT)
            return true;
    }
    return false;
}

/* A low strip whose items stand side by side and fill it. */
static bool looks_like_carousel(const Screen *screen, const GPtrArray *contents,
                                const ScreenElement *list)
{
    if (contents->len < 2 || list->rect.height * 2 > screen->height)
        return false;
    const ScreenElement *first = contents->pdata[0];
    bool has_neighbour = false;
    for (guint i = 1; i < contents->len; i++) {
        const ScreenElement *other = contents->pdata[i];
        if (other->role != first->role || ABS(other->rect.height - first->rect.height) > EDGE_SLACK)
            continue;
        const bool is_in_line = ABS(other->rect.y - first->rect.y) <= EDGE_SLACK;
        if (has_neighbour && !is_in_line && ABS(other->rect.x - first->rect.x) <= EDGE_SLACK)
            return false; /* the second row of a grid */
        has_neighbour |= is_in_line && other->rect.x >= rect_right(first->rect) - EDGE_SLACK;
    }
    return has_neighbour;
}

ScreenMore scroll_area_sides(const Screen *screen, const ScreenElement *list)
{
    if (!list)
        return screen->more;
    if (scroll_area_reports_ends(screen, list))
        return list->scroll->more;
    if (list->scroll && (list->scroll->more & SCROLL_HORIZONTAL))
        return SCROLL_HORIZONTAL;
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *contents = list_contents(arena, screen, list);
    if (is_filled_by_list(contents, list))
        return 0;
    return looks_like_carousel(screen, contents, list) ? SCROLL_HORIZONTAL : SCROLL_VERTICAL;
}

bool scroll_area_is_cut(const Screen *screen, const ScreenElement *list, const ScreenElement *inner,
                        ScreenMore sides)
{
    const Rect area = list ? list->rect : (Rect){0, 0, screen->width, screen->height};
    const Rect rect = inner->rect;
    ScreenMore touched = 0;
    if (rect.height * 100 < area.height * ENOUGH_SHOWN_PERCENT) {
        touched |= rect.y <= area.y + EDGE_SLACK ? SCREEN_MORE_ABOVE : 0;
        touched |= rect_bottom(rect) >= rect_bottom(area) - EDGE_SLACK ? SCREEN_MORE_BELOW : 0;
    }
    if (rect.width * 100 < area.width * ENOUGH_SHOWN_PERCENT) {
        touched |= rect.x <= area.x + EDGE_SLACK ? SCREEN_MORE_LEFT : 0;
        touched |= rect_right(rect) >= rect_right(area) - EDGE_SLACK ? SCREEN_MORE_RIGHT : 0;
    }
    return touched & sides;
}

const char *scroll_area_signature(Arena *arena, const Screen *screen, const ScreenElement *list)
{
    GString *signature = arena_string(arena);
    g_string_printf(signature, "%s %d %d", list->test_id ? list->test_id : "", list->rect.width,
                    list->rect.height);
    for (int id = list->id; id <= screen->count; id++) {
        const ScreenElement *element = screen_element(screen, id);
        if (element != list && element->parent_id < list->id)
            break;
        if (element->label && !(element->state & ELEMENT_VOLATILE))
            g_string_append_printf(signature, "\n%s", element->label);
    }
    return signature->str;
}

/* The share of their joint area that both have. */
static double overlap_of(Rect a, Rect b)
{
    const gint64 shared = rect_area(rect_intersect(a, b));
    return (double)shared / (double)MAX(rect_area(a) + rect_area(b) - shared, 1);
}

const ScreenElement *scroll_area_find(const Screen *screen, const char *test_id, Rect rect)
{
    const ScreenElement *best = NULL;
    double best_overlap = 0;
    for (int i = 0; i < screen->count; i++) {
        const ScreenElement *list = &screen->elements[i];
        if (!is_list(list) || g_strcmp0(list->test_id, test_id) != 0)
            continue;
        if (overlap_of(list->rect, rect) > best_overlap) {
            best = list;
            best_overlap = overlap_of(list->rect, rect);
        }
    }
    return best;
}
