#include "screen/native/keyboard.h"

#include "screen/rect.h"

#include <string.h>

enum {
    /* More than a real screen has; each is tried against every other. */
    MAX_WINDOWS = 32
};

/* A view of another package than its parent's, with what that package shows in it. */
typedef struct {
    Node *node;
    bool has_focused_field;
    bool has_content_at_top; /* in the screen's first quarter, which keys do not reach */
} Window;

static void find_windows(GPtrArray *windows, Arena *arena, Rect screen, Node *node, Window *window)
{
    const RawElement *own = &node->element;
    Rect rect = rect_intersect(own->rect, screen);
    if (node->app && (!window || window->node->app != node->app)) {
        if (windows->len == MAX_WINDOWS)
            return;
        window = ARENA_NEW(arena, Window, 1);
        window->node = node;
        g_ptr_array_add(windows, window);
    }
    if (window && !(node->traits & NODE_INVISIBLE) && !rect_is_empty(rect)) {
        window->has_focused_field |= own->state & ELEMENT_FOCUSED && own->state & ELEMENT_EDITABLE;
        window->has_content_at_top |= own->label && rect_bottom(rect) <= screen.height / 4;
    }
    for (guint i = 0; i < node_child_count(node); i++)
        find_windows(windows, arena, screen, node_child(node, i), window);
}

/* A keyboard lies over a larger app, or beside the field that it types into. */
static bool is_keyboard_for(const Window *keys, const Window *other)
{
    if (strcmp(keys->node->app, other->node->app) == 0)
        return false;
    if (other->has_focused_field)
        return true;
    if (other->node->traits & (NODE_SYSTEM | NODE_INVISIBLE))
        return false;
    gint64 excess = rect_area(other->node->element.rect) - rect_area(keys->node->element.rect);
    return other->node->traits & NODE_KEYBOARD_APP ? excess > 0 : excess >= 0;
}

void keyboard_mark_windows(Arena *arena, Node *root)
{
    GPtrArray *windows = arena_list(arena);
    find_windows(windows, arena, root->element.rect, root, NULL);
    for (guint i = 0; i < windows->len; i++) {
        const Window *keys = windows->pdata[i];
        if (!(keys->node->traits & NODE_KEYBOARD_APP) || keys->has_content_at_top ||
            keys->has_focused_field)
            continue;
        for (guint j = 0; j < windows->len; j++) {
            if (is_keyboard_for(keys, windows->pdata[j]))
                keys->node->traits |= NODE_KEYBOARD;
        }
    }
}
