#include "screen/native/merge.h"

#include "screen/rect.h"
#include "screen/words.h"

#include <string.h>

enum {
    /* What holds more elements or a longer text than this is a region of the screen, and not a row.
     * The limits also bound the work for each node, however deeply rows are nested. */
    MAX_ROW_PARTS = 12,
    MAX_PART_BYTES = 2000,
};

static const ElementState TOGGLE_STATE = ELEMENT_CHECKED | ELEMENT_UNCHECKED;

typedef struct {
    Arena *arena;
    const Layout *layout;
    GPtrArray *elements;
} Merger;

/* A node, and the elements that its descendants gave: those of `elements` from `first` on. The
 * array is built backwards, so that a node can go before its parts without moving them. */
typedef struct {
    Node *node;
    GPtrArray *elements;
    guint first;
} Subtree;

static guint part_count(const Subtree *subtree)
{
    return subtree->elements->len - subtree->first;
}

static RawElement *part_at(const Subtree *subtree, guint index)
{
    return subtree->elements->pdata[subtree->elements->len - 1 - index];
}

static void remove_part(const Subtree *subtree, guint index)
{
    g_ptr_array_remove_index(subtree->elements, subtree->elements->len - 1 - index);
}

static bool is_clickable(RawElement *element)
{
    return node_of(element)->traits & NODE_CLICKABLE;
}

static bool is_passive(RawElement *part)
{
    bool is_focusable_item = node_of(part)->traits & NODE_FOCUSABLE && part->role == ROLE_ITEM;
    return !is_clickable(part) && !is_focusable_item &&
           !(part->state & (ELEMENT_SCROLLABLE | TOGGLE_STATE));
}

static guint control_count(const Subtree *subtree)
{
    guint count = 0;
    for (guint i = 0; i < part_count(subtree); i++)
        count += !is_passive(part_at(subtree, i));
    return count;
}

static bool contains_words(const char *text, const char *part)
{
    return text && part && words_hold(text, part);
}

static bool is_short(const char *text)
{
    return !text || strnlen(text, MAX_PART_BYTES + 1) <= MAX_PART_BYTES;
}

/* A row that starts with a link is named by it, although the link stays a control of its own. */
static bool starts_with_name_link(const Subtree *subtree)
{
    if (part_count(subtree) < 2 || subtree->node->element.label)
        return false;
    RawElement *first = part_at(subtree, 0);
    bool is_link = first->role == ROLE_LINK || node_of(first)->traits & NODE_CLICKABLE_TEXT;
    return is_link && is_short(first->label);
}

/* One box of a code, or one group of a number. */
static bool is_cell(const char *text)
{
    return text && (!*g_utf8_next_char(text) || !text[strspn(text, "0123456789")]);
}

/* Returns how many texts there were. */
static guint merge_texts(Arena *arena, const Subtree *subtree)
{
    guint texts = 0;
    bool follows_cell = false;
    RawElement *row = &subtree->node->element;
    const char *own_label = row->label;
    const char *name = starts_with_name_link(subtree) ? part_at(subtree, 0)->label : NULL;
    for (guint i = 0; i < part_count(subtree);) {
        RawElement *part = part_at(subtree, i);
        if (!is_passive(part) || part->hidden != row->hidden || !is_short(part->label) ||
            !is_short(part->value) || !rect_holds(row->rect, rect_centre(part->rect))) {
            i++;
            continue;
        }
        /* A field's own text may be drawn by a child, and a password's must stay a value. */
        bool is_new =
            !contains_words(row->value, part->label) && g_strcmp0(own_label, part->label) != 0;
        /* A code may repeat a digit, and could not be masked with one left out. */
        if (is_new && follows_cell && is_cell(part->label))
            row->label = arena_printf(arena, "%s | %s", row->label, part->label);
        else if (is_new)
            row->label = words_join(arena, row->label, part->label);
        follows_cell = is_new && is_cell(part->label);
        row->label = words_join(arena, row->label, part->value);
        remove_part(subtree, i);
        texts += part->label != NULL;
    }
    if (name && texts > 0)
        row->label = words_join(arena, name, row->label);
    return texts;
}

/* Merges a row with its only control if the user sees one thing: Android's switch that
 * leaves taps to its row, or a link or switch that iOS wraps in another. */
static void merge_only_control(Arena *arena, const Subtree *subtree)
{
    RawElement *row = &subtree->node->element;
    RawElement *part = part_count(subtree) == 1 ? part_at(subtree, 0) : NULL;
    if (!part || !is_clickable(row) || !rect_encloses(row->rect, part->rect))
        return;
    bool is_toggle = part->state & TOGGLE_STATE;
    if (is_toggle && (g_strcmp0(row->value, "0") == 0 || g_strcmp0(row->value, "1") == 0))
        row->value = NULL;

    bool is_indicator = is_toggle && !is_clickable(part) && row->role != ROLE_FIELD;
    bool is_duplicate = row->role == part->role && (is_toggle || row->role == ROLE_LINK) &&
                        (!part->label || contains_words(row->label, part->label));
    if (!is_indicator && !is_duplicate)
        return;
    row->role = part->role;
    row->label = words_join(arena, row->label, part->label);
    row->state = (row->state & ~TOGGLE_STATE) | part->state;
    if (!row->test_id)
        row->test_id = part->test_id;
    if (is_duplicate)
        subtree->node->touch_area = node_of(part)->touch_area;
    remove_part(subtree, 0);
}

static bool should_merge(const Merger *merger, const Subtree *subtree)
{
    const Node *node = subtree->node;
    if (part_count(subtree) > MAX_ROW_PARTS ||
        layout_fills_screen(merger->layout, node->element.rect))
        return false;
    if (node->traits & NODE_COLLECTION ||
        (node->element.state & ELEMENT_SCROLLABLE && !node->element.role))
        return false;
    return node->traits & NODE_CLICKABLE ||
           (node->traits & NODE_FOCUSABLE && control_count(subtree) == 0);
}

/* Gives the node's label to its only part, if that has none. Returns whether the parts now carry
 * the label, so that the node needs no line of its own. */
static bool pass_label_to_parts(const Subtree *subtree)
{
    const RawElement *own = &subtree->node->element;
    if (part_count(subtree) == 1 && !part_at(subtree, 0)->label)
        part_at(subtree, 0)->label = own->label;
    for (guint i = 0; i < MIN(part_count(subtree), MAX_ROW_PARTS); i++) {
        const char *label = part_at(subtree, i)->label;
        if (!is_short(label))
            continue;
        bool repeats =
            subtree->node->traits & NODE_REPEATS_CHILDREN && contains_words(own->label, label);
        if (repeats || contains_words(label, own->label))
            return true;
    }
    return false;
}

static bool wraps_list(const Subtree *subtree)
{
    return part_count(subtree) > 0 && part_at(subtree, 0)->role == ROLE_LIST &&
           rect_encloses(part_at(subtree, 0)->rect, subtree->node->element.rect);
}

static Role choose_list_role(const Subtree *subtree)
{
    if (wraps_list(subtree))
        return ROLE_NONE;
    if (subtree->node->element.label && pass_label_to_parts(subtree))
        return ROLE_NONE;
    return ROLE_LIST;
}

/* ROLE_NONE if the node is not listed. `texts` is how many texts were merged into it. */
static Role choose_role(const Subtree *subtree, guint texts)
{
    RawElement *own = &subtree->node->element;
    bool is_plain = !own->role || own->role & (ROLE_TEXT | ROLE_IMAGE);
    if (own->state & ELEMENT_SCROLLABLE && is_plain && !(is_clickable(own) && own->label))
        return choose_list_role(subtree);
    if (!is_plain && own->role != ROLE_ROW)
        return own->role;
    if (!own->label && !own->value && (part_count(subtree) > 0 || !is_clickable(own)))
        return ROLE_NONE;
    if (is_clickable(own)) {
        bool has_parts = texts > 1 || part_count(subtree) > 0;
        return has_parts || own->role == ROLE_ROW ? ROLE_ROW : ROLE_BUTTON;
    }
    if (subtree->node->traits & NODE_MODAL)
        return ROLE_DIALOG;
    if (!own->value && pass_label_to_parts(subtree))
        return ROLE_NONE;
    return own->role ? own->role : ROLE_ITEM;
}

static void collect(const Merger *merger, Node *node)
{
    if (rect_is_empty(node->extent))
        return;
    Subtree subtree = {node, merger->elements, merger->elements->len};
    for (guint i = node_child_count(node); i > 0; i--)
        collect(merger, node_child(node, i - 1));

    RawElement *own = &node->element;
    if (rect_is_empty(own->rect))
        return;
    guint texts = 0;
    node->touch_area = own->rect;
    bool is_unreadable = node->traits & NODE_SELF_DRAWN && part_count(&subtree) == 0;
    if (own->role == ROLE_TEXT && is_clickable(own))
        node->traits |= NODE_CLICKABLE_TEXT;
    if (should_merge(merger, &subtree)) {
        texts = merge_texts(merger->arena, &subtree);
        merge_only_control(merger->arena, &subtree);
    }
    own->role = choose_role(&subtree, texts);
    if (is_unreadable) {
        own->state |= ELEMENT_UNREADABLE;
        own->role = own->role ? own->role : ROLE_CANVAS;
    }
    if (own->role)
        g_ptr_array_add(merger->elements, own);
}

/* Only the last few elements are tried, which bounds the work. */
static bool has_content_over(const Merger *merger, const RawElement *surface)
{
    for (guint i = 0; i < MIN(merger->elements->len, MAX_ROW_PARTS); i++) {
        const RawElement *other = merger->elements->pdata[i];
        if (other != surface && rect_encloses(surface->rect, other->rect))
            return true;
    }
    return false;
}

static int shared_depth(const Node *previous, const Node *node)
{
    while (!node_contains(previous, node))
        previous = previous->parent;
    return previous->element.depth;
}

GPtrArray *merge_nodes(Arena *arena, const Layout *layout, Node *root)
{
    Merger merger = {arena, layout, arena_list(arena)};
    collect(&merger, root);
    GPtrArray *forwards = arena_list(arena);
    for (guint i = merger.elements->len; i > 0; i--) {
        RawElement *element = merger.elements->pdata[i - 1];
        /* Flutter and games draw on a surface behind the views that describe it. */
        bool is_background = element->role == ROLE_CANVAS &&
                             layout_fills_screen(layout, element->rect) &&
                             has_content_over(&merger, element);
        if (is_background)
            continue;
        if (forwards->len > 0)
            element->shared_depth =
                shared_depth(node_of(forwards->pdata[forwards->len - 1]), node_of(element));
        g_ptr_array_add(forwards, element);
    }
    return forwards;
}
