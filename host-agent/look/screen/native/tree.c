#include "screen/native/tree.h"

#include "base/fault.h"
#include "screen/native/android.h"
#include "screen/native/ios.h"
#include "screen/rect.h"

#include <string.h>

typedef struct {
    Tree *tree;
    Arena *arena;
    Node *current; /* NULL before the first tag */
    Node *spare;   /* an empty node to reuse, so that many empty nodes take no memory */
} TreeBuilder;

static void reset(void *context)
{
    TreeBuilder *builder = context;
    builder->current = NULL;
    builder->tree->toasts = arena_list(builder->arena);
}

static bool read_kind(ScreenKind *kind, const char *root, GError **error)
{
    bool is_ios = strcmp(root, "AppiumAUT") == 0 || g_str_has_prefix(root, IOS_TYPE_PREFIX);
    *kind = is_ios ? SCREEN_IOS : SCREEN_ANDROID;
    if (is_ios || strcmp(root, "hierarchy") == 0)
        return true;
    if (g_ascii_strncasecmp(root, "html", strlen("html")) == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "saved HTML has no rectangles, so a web page can only be read from a browser");
    return FAULT(
        error, FAULT_INVALID_ARGUMENT,
        "not a page source: Android's starts with <hierarchy>, and iOS's with <AppiumAUT>");
}

/* Neither platform has a type for a snackbar, or for a toast that an app draws itself. */
static bool names_a_message(const char *test_id)
{
    if (!test_id)
        return false;
    const char *slash = strrchr(test_id, '/');
    g_autofree char *name = g_ascii_strdown(slash ? slash : test_id, -1);
    return strstr(name, "toast") || strstr(name, "snackbar");
}

static void open_node(TreeBuilder *builder, const XmlTag *tag)
{
    Node *node =
        builder->spare ? g_steal_pointer(&builder->spare) : ARENA_NEW(builder->arena, Node, 1);
    *node = (Node){.parent = builder->current};
    if (builder->tree->kind == SCREEN_IOS)
        ios_describe(node, builder->arena, tag);
    else
        android_describe(node, builder->arena, tag);
    node->element.depth = node->parent->element.depth + 1;
    if (node->parent->traits & NODE_MESSAGE || names_a_message(node->element.test_id))
        node->traits |= NODE_MESSAGE;
    builder->current = node;
}

static bool open_tag(void *context, const XmlTag *tag, GError **error)
{
    TreeBuilder *builder = context;
    if (builder->current) {
        open_node(builder, tag);
        return true;
    }
    if (!read_kind(&builder->tree->kind, tag->name, error))
        return false;
    Node *root = ARENA_NEW(builder->arena, Node, 1);
    root->element.rect = rect_from_edges(0, 0, xml_number(tag, "width"), xml_number(tag, "height"));
    builder->tree->root = builder->current = root;
    /* WebDriverAgent's own sources have no wrapper around the application. */
    if (g_str_has_prefix(tag->name, IOS_TYPE_PREFIX))
        open_node(builder, tag);
    return true;
}

static void close_tag(void *context)
{
    TreeBuilder *builder = context;
    Node *node = builder->current;
    Node *parent = builder->current = node->parent;
    if (!parent)
        return;
    if (node->traits & NODE_TOAST) {
        g_ptr_array_add(builder->tree->toasts, (char *)node->element.label);
        return;
    }
    if (!node->children && rect_is_empty(node->element.rect)) {
        builder->spare = node;
        return;
    }
    if (!parent->children)
        parent->children = arena_list(builder->arena);
    g_ptr_array_add(parent->children, node);
}

bool tree_read(Tree *tree, Arena *arena, const char *xml, GError **error)
{
    static const XmlHandler handler = {reset, open_tag, close_tag};
    TreeBuilder builder = {.tree = tree, .arena = arena};
    if (!xml_read(xml, &handler, &builder, error))
        return false;

    /* The root's size may leave out the system's bars, and a window may be only a dialog. */
    Rect *screen = &tree->root->element.rect;
    for (guint i = 0; i < node_child_count(tree->root); i++) {
        Rect window = node_child(tree->root, i)->element.rect;
        screen->width = MAX(screen->width, rect_right(window));
        screen->height = MAX(screen->height, rect_bottom(window));
    }
    return true;
}
