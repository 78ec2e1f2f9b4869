#include "screen/native/read.h"

#include "screen/native/layout.h"
#include "screen/native/merge.h"
#include "screen/native/touch_point.h"
#include "screen/native/tree.h"
#include "screen/rect.h"
#include "screen/words.h"

#include <string.h>

/* The first text in a title bar that is not a control's. */
static const char *title_in(const Node *node)
{
    const RawElement *own = &node->element;
    if (node->traits & NODE_CLICKABLE || rect_is_empty(node->extent))
        return NULL;
    if (own->label && !rect_is_empty(own->rect) &&
        (own->role == ROLE_TEXT || node->traits & NODE_TITLE))
        return own->label;
    const char *title = NULL;
    for (guint i = 0; !title && i < node_child_count(node); i++)
        title = title_in(node_child(node, i));
    return title;
}

static const char *find_title(const Layout *layout)
{
    int searched = -1;
    for (guint i = 0; i < layout->nodes->len; i++) {
        const Node *node = layout->nodes->pdata[i];
        if (!(node->traits & NODE_TITLE) || node->layer <= searched)
            continue;
        const char *title = title_in(node);
        if (title)
            return title;
        /* iOS names a navigation bar after its title, or else its view controller. */
        if (node->traits & NODE_BAR && node->element.identifier)
            return node->element.identifier;
        searched = node->last_layer;
    }
    return NULL;
}

/* The app of the largest visible view, so that a notification or a system bar does not count. */
static const char *find_app(const Layout *layout, const Node *root)
{
    const char *app = node_child_count(root) > 0 ? node_child(root, 0)->app : NULL;
    gint64 largest = 0;
    for (guint i = 0; i < layout->nodes->len; i++) {
        const Node *node = layout->nodes->pdata[i];
        if (node->app && rect_area(node->element.rect) > largest) {
            largest = rect_area(node->element.rect);
            app = node->app;
        }
    }
    return app;
}

static const char *name_page(const Tree *tree, const Layout *layout, const char *app)
{
    const char *title = find_title(layout);
    if (title)
        return title;
    bool has_application = tree->kind == SCREEN_IOS && node_child_count(tree->root) > 0;
    const char *name = has_application ? node_child(tree->root, 0)->element.identifier : NULL;
    return words_are_blank(name) ? app : name;
}

static bool shows_spinner(const Layout *layout)
{
    for (guint i = 0; i < layout->nodes->len; i++) {
        const Node *node = layout->nodes->pdata[i];
        if (node->traits & NODE_SPINNER && !node->element.hidden)
            return true;
    }
    return false;
}

static void add_message_texts(GPtrArray *messages, const Layout *layout)
{
    for (guint i = 0; i < layout->nodes->len; i++) {
        const Node *node = layout->nodes->pdata[i];
        bool is_plain_text = node->element.role == ROLE_TEXT && !(node->traits & NODE_CLICKABLE);
        if (node->traits & NODE_MESSAGE && is_plain_text)
            g_ptr_array_add(messages, (char *)node->element.label);
    }
}

static bool is_sentence_part(RawElement *element)
{
    bool is_words =
        element->role & (ROLE_TEXT | ROLE_LINK) || node_of(element)->traits & NODE_CLICKABLE_TEXT;
    return is_words && element->label && !element->hidden;
}

static bool continues_sentence(RawElement *before, RawElement *after)
{
    if (!is_sentence_part(before) || !is_sentence_part(after))
        return false;
    int gap = after->rect.x - rect_right(before->rect);
    return node_of(before)->parent == node_of(after)->parent &&
           rect_shares_line(before->rect, after->rect) && 2 * ABS(gap) <= after->rect.height;
}

/* A text with a link in it may be several views, side by side. */
static GPtrArray *find_sentences(Arena *arena, const GPtrArray *elements)
{
    GPtrArray *sentences = arena_list(arena);
    for (guint first = 0, end = 1; first < elements->len; first = end++) {
        while (end < elements->len &&
               continues_sentence(elements->pdata[end - 1], elements->pdata[end]))
            end++;
        if (end == first + 1)
            continue;
        GString *sentence = arena_string(arena);
        for (guint i = first; i < end; i++) {
            const char *part = ((const RawElement *)elements->pdata[i])->label;
            if (!strchr(".,;:!?", *part))
                g_string_append_c(sentence, ' ');
            g_string_append(sentence, part);
        }
        g_ptr_array_add(sentences, sentence->str);
    }
    return sentences;
}

bool native_read(RawScreen *raw, Arena *arena, const char *xml, GError **error)
{
    Tree tree;
    if (!tree_read(&tree, arena, xml, error))
        return false;
    Layout layout = layout_resolve(arena, tree.root);
    const char *app = find_app(&layout, tree.root);
    *raw = (RawScreen){
        .kind = tree.kind,
        .page = name_page(&tree, &layout, app),
        .app = app,
        .width = layout.screen.width,
        .height = layout.screen.height,
        .keyboard = !rect_is_empty(layout.keyboard),
        .messages = tree.toasts,
    };
    add_message_texts(raw->messages, &layout);
    /* Merging joins labels, so the page's name and the messages come first. */
    raw->elements = merge_nodes(arena, &layout, tree.root);
    touch_points_choose(arena, &layout, raw->elements);
    raw->sentences = find_sentences(arena, raw->elements);
    raw->busy = shows_spinner(&layout);
    return true;
}
