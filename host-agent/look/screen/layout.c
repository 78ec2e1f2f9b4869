#include "screen/layout.h"

#include "screen/keyboard.h"
#include "screen/order.h"
#include "screen/rect.h"

enum {
    /* More than a real screen has; each is tried against every list. */
    MOST_BARS = 8
};

typedef struct {
    Layout layout;
    GPtrArray *bars;
    const Node *modal; /* the topmost */
    int layers;
} Resolving;

bool layout_is_vast(const Layout *layout, Rect rect)
{
    return 5 * rect_area(rect) > 3 * rect_area(layout->screen);
}

static bool shows(const Resolving *resolving, const Node *node)
{
    return !(node->traits & NODE_INVISIBLE) &&
           !rect_is_empty(rect_intersect(node->element.rect, resolving->layout.screen));
}

static int compare_drawing_order(const void *a, const void *b)
{
    return (*(Node *const *)a)->drawing_order - (*(Node *const *)b)->drawing_order;
}

/* Numbers the layers, and finds what can cover other nodes. */
static void survey(Resolving *resolving, Node *node)
{
    node->layer = resolving->layers++;
    if (shows(resolving, node)) {
        if (node->traits & NODE_MODAL)
            resolving->modal = node;
        if (node->traits & NODE_BAR && resolving->bars->len < MOST_BARS)
            g_ptr_array_add(resolving->bars, node);
    }
    if (node->children) {
        g_ptr_array_sort(node->children, compare_drawing_order);
        for (guint i = 0; i < node->children->len; i++)
            survey(resolving, node_child(node, i));
    }
    node->last_layer = resolving->layers - 1;
}

/* Android does not mark a dialog's window, but it floats over the middle of the app's own. */
static void mark_dialog_windows(const Layout *layout, Node *root)
{
    bool has_backdrop = false;
    for (guint i = 0; i < node_child_count(root); i++) {
        const Node *window = node_child(root, i);
        has_backdrop |= window->children && layout_is_vast(layout, window->element.rect);
    }
    for (guint i = 0; has_backdrop && i < node_child_count(root); i++) {
        Node *window = node_child(root, i);
        Rect rect = window->element.rect;
        bool floats = rect.y > 0 && rect_bottom(rect) < layout->screen.height &&
                      rect_holds(rect, rect_centre(layout->screen));
        if (floats && window->children && !layout_is_vast(layout, rect) &&
            !(window->traits & (NODE_TAKES_TAP | NODE_KEYBOARD)))
            window->traits |= NODE_MODAL;
    }
}

/* A keyboard's window may span the screen, with its keys in only a part. */
static void add_keyboard(Resolving *resolving, const Node *node)
{
    Layout *layout = &resolving->layout;
    Rect rect = rect_intersect(node->element.rect, layout->screen);
    if (shows(resolving, node) && !layout_is_vast(layout, rect)) {
        layout->keyboard = rect_unite(layout->keyboard, rect);
        return;
    }
    for (guint i = 0; i < node_child_count(node); i++)
        add_keyboard(resolving, node_child(node, i));
}

static Rect clear_of_bars(const Resolving *resolving, const Node *list, Rect rect)
{
    for (guint i = 0; i < resolving->bars->len; i++) {
        const Node *bar = resolving->bars->pdata[i];
        bool is_in_front = !resolving->modal || node_holds(resolving->modal, bar);
        if (is_in_front && !node_holds(bar, list))
            rect = rect_beyond(rect, bar->element.rect);
    }
    return rect;
}

/* Whether it is read as all of its rectangle, and not as what its children show. A list is not,
 * since it may start under a bar that comes before it. */
static bool takes_room(const Node *node)
{
    const DraftElement *own = &node->element;
    bool is_bare = rect_is_empty(node->extent);
    if (own->state & ELEMENT_SCROLLABLE)
        return is_bare;
    if (own->label || own->value || own->role || node->traits & NODE_TAKES_TAP)
        return true;
    return node->traits & NODE_GROUPS && !is_bare && !(node->traits & NODE_COLLECTS);
}

static void resolve(Resolving *resolving, Node *node, Rect clip)
{
    DraftElement *element = &node->element;
    bool is_keyboard = node->traits & NODE_KEYBOARD;
    if (is_keyboard)
        add_keyboard(resolving, node);
    if (is_keyboard || node->traits & NODE_IGNORED)
        return;

    element->rect = shows(resolving, node) ? rect_intersect(element->rect, clip) : (Rect){0};
    element->hidden = resolving->modal && !node_holds(resolving->modal, node);
    if (element->state & ELEMENT_SCROLLABLE && !rect_is_empty(element->rect))
        clip = element->rect = clear_of_bars(resolving, node, element->rect);
    if (!rect_is_empty(element->rect) && !element->hidden)
        g_ptr_array_add(resolving->layout.nodes, node);

    for (guint i = 0; i < node_child_count(node); i++) {
        resolve(resolving, node_child(node, i), clip);
        node->extent = rect_unite(node->extent, node_child(node, i)->extent);
    }
    if (takes_room(node))
        node->extent = rect_unite(node->extent, element->rect);
    if (node->children)
        order_for_reading(node->children);
}

Layout layout_resolve(Arena *arena, Node *root)
{
    Resolving resolving = {
        .layout = {.nodes = arena_list(arena), .screen = root->element.rect},
        .bars = arena_list(arena),
    };
    keyboard_mark_windows(arena, root);
    mark_dialog_windows(&resolving.layout, root);
    survey(&resolving, root);
    resolve(&resolving, root, resolving.layout.screen);
    return resolving.layout;
}
