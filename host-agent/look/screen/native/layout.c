#include "screen/native/layout.h"

#include "screen/native/keyboard.h"
#include "screen/native/reading_order.h"
#include "screen/rect.h"

enum {
    /* More than a real screen has; each is tried against every list. */
    MAX_BARS = 8
};

typedef struct {
    Layout layout;
    GPtrArray *bars;
    const Node *modal; /* the topmost */
    int layers;
} Resolver;

bool layout_fills_screen(const Layout *layout, Rect rect)
{
    return 5 * rect_area(rect) > 3 * rect_area(layout->screen);
}

static bool is_visible(const Resolver *resolver, const Node *node)
{
    return !(node->traits & NODE_INVISIBLE) &&
           !rect_is_empty(rect_intersect(node->element.rect, resolver->layout.screen));
}

static int compare_drawing_order(const void *a, const void *b)
{
    return (*(Node *const *)a)->drawing_order - (*(Node *const *)b)->drawing_order;
}

/* Numbers the layers, and finds what can cover other nodes. */
static void assign_layers(Resolver *resolver, Node *node)
{
    node->layer = resolver->layers++;
    if (is_visible(resolver, node)) {
        if (node->traits & NODE_MODAL)
            resolver->modal = node;
        if (node->traits & NODE_BAR && resolver->bars->len < MAX_BARS)
            g_ptr_array_add(resolver->bars, node);
    }
    if (node->children) {
        g_ptr_array_sort(node->children, compare_drawing_order);
        for (guint i = 0; i < node->children->len; i++)
            assign_layers(resolver, node_child(node, i));
    }
    node->last_layer = resolver->layers - 1;
}

/* Android does not mark a dialog's window, but it floats over the middle of the app's own. */
static void mark_dialog_windows(const Layout *layout, Node *root)
{
    bool has_backdrop = false;
    for (guint i = 0; i < node_child_count(root); i++) {
        const Node *window = node_child(root, i);
        has_backdrop |= window->children && layout_fills_screen(layout, window->element.rect);
    }
    for (guint i = 0; has_backdrop && i < node_child_count(root); i++) {
        Node *window = node_child(root, i);
        Rect rect = window->element.rect;
        bool floats = rect.y > 0 && rect_bottom(rect) < layout->screen.height &&
                      rect_holds(rect, rect_centre(layout->screen));
        if (floats && window->children && !layout_fills_screen(layout, rect) &&
            !(window->traits & (NODE_CLICKABLE | NODE_KEYBOARD)))
            window->traits |= NODE_MODAL;
    }
}

/* A keyboard's window may span the screen, with its keys in only a part. */
static void add_keyboard(Resolver *resolver, const Node *node)
{
    Layout *layout = &resolver->layout;
    Rect rect = rect_intersect(node->element.rect, layout->screen);
    if (is_visible(resolver, node) && !layout_fills_screen(layout, rect)) {
        layout->keyboard = rect_unite(layout->keyboard, rect);
        return;
    }
    for (guint i = 0; i < node_child_count(node); i++)
        add_keyboard(resolver, node_child(node, i));
}

static Rect clear_of_bars(const Resolver *resolver, const Node *list, Rect rect)
{
    for (guint i = 0; i < resolver->bars->len; i++) {
        const Node *bar = resolver->bars->pdata[i];
        bool is_in_front = !resolver->modal || node_contains(resolver->modal, bar);
        if (is_in_front && !node_contains(bar, list))
            rect = rect_outside_bar(rect, bar->element.rect);
    }
    return rect;
}

/* Whether its own rectangle counts for the reading order, or only its children's. A list's does
 * not, since a list may start under the bar that comes before it. */
static bool uses_own_rect(const Node *node)
{
    const RawElement *own = &node->element;
    bool has_no_content = rect_is_empty(node->extent);
    if (own->state & ELEMENT_SCROLLABLE)
        return has_no_content;
    if (own->label || own->value || own->role || node->traits & NODE_CLICKABLE)
        return true;
    if (node->traits & NODE_SELF_DRAWN)
        return has_no_content;
    return node->traits & NODE_FOCUSABLE && !has_no_content && !(node->traits & NODE_COLLECTION);
}

static void resolve(Resolver *resolver, Node *node, Rect clip)
{
    RawElement *element = &node->element;
    bool is_keyboard = node->traits & NODE_KEYBOARD;
    if (is_keyboard)
        add_keyboard(resolver, node);
    if (is_keyboard || node->traits & NODE_IGNORED)
        return;

    element->rect = is_visible(resolver, node) ? rect_intersect(element->rect, clip) : (Rect){0};
    element->hidden = resolver->modal && !node_contains(resolver->modal, node);
    if (element->state & ELEMENT_SCROLLABLE && !rect_is_empty(element->rect))
        clip = element->rect = clear_of_bars(resolver, node, element->rect);
    if (!rect_is_empty(element->rect) && !element->hidden)
        g_ptr_array_add(resolver->layout.nodes, node);

    for (guint i = 0; i < node_child_count(node); i++) {
        resolve(resolver, node_child(node, i), clip);
        node->extent = rect_unite(node->extent, node_child(node, i)->extent);
        node->shows_text |= node_child(node, i)->shows_text;
    }
    node->shows_text |= element->label && !rect_is_empty(element->rect);
    if (uses_own_rect(node))
        node->extent = rect_unite(node->extent, element->rect);
    if (node->children)
        reading_order_sort(node->children);
}

Layout layout_resolve(Arena *arena, Node *root)
{
    Resolver resolver = {
        .layout = {.nodes = arena_list(arena), .screen = root->element.rect},
        .bars = arena_list(arena),
    };
    keyboard_mark_windows(arena, root);
    mark_dialog_windows(&resolver.layout, root);
    assign_layers(&resolver, root);
    resolve(&resolver, root, resolver.layout.screen);
    return resolver.layout;
}
