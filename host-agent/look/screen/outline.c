#include "screen/outline.h"

#include "screen/rect.h"
#include "screen/words.h"

#include <string.h>

enum {
    /* What holds more elements than this is a region of the screen, and not a row. It also bounds
     * the work for each node. */
    MOST_ROW_PARTS = 12
};

static const ElementState TOGGLE_STATE = ELEMENT_CHECKED | ELEMENT_UNCHECKED;

typedef struct {
    Arena *arena;
    const Layout *layout;
    GPtrArray *elements;
} Outline;

/* A node, and the elements that its descendants gave: the outline's, from `first` on. The outline
 * is built backwards, so that a node can go before its parts without moving them. */
typedef struct {
    Node *node;
    GPtrArray *elements;
    guint first;
} Family;

static guint part_count(const Family *family)
{
    return family->elements->len - family->first;
}

static DraftElement *part_at(const Family *family, guint index)
{
    return family->elements->pdata[family->elements->len - 1 - index];
}

static void remove_part(const Family *family, guint index)
{
    g_ptr_array_remove_index(family->elements, family->elements->len - 1 - index);
}

static bool takes_tap(DraftElement *element)
{
    return node_of(element)->traits & NODE_TAKES_TAP;
}

static bool is_passive(DraftElement *part)
{
    bool is_own_stop = node_of(part)->traits & NODE_GROUPS && part->role == ROLE_ITEM;
    return !takes_tap(part) && !is_own_stop && !(part->state & (ELEMENT_SCROLLABLE | TOGGLE_STATE));
}

static guint control_count(const Family *family)
{
    guint count = 0;
    for (guint i = 0; i < part_count(family); i++)
        count += !is_passive(part_at(family, i));
    return count;
}

static bool says(const char *text, const char *part)
{
    return text && part && words_hold(text, part);
}

/* Returns how many texts there were. */
static guint absorb_texts(Arena *arena, const Family *family)
{
    guint texts = 0;
    DraftElement *row = &family->node->element;
    for (guint i = 0; i < part_count(family);) {
        DraftElement *part = part_at(family, i);
        if (!is_passive(part) || part->hidden != row->hidden ||
            !rect_holds(row->rect, rect_centre(part->rect))) {
            i++;
            continue;
        }
        /* A field's own text may be drawn by a child, and a password's must stay a value. */
        if (!says(row->value, part->label))
            row->label = words_join(arena, row->label, part->label);
        row->label = words_join(arena, row->label, part->value);
        remove_part(family, i);
        texts += part->label != NULL;
    }
    return texts;
}

/* Makes one of a row and its only control, where they are one to the user: Android's switch that
 * leaves taps to its row, or a link or switch that iOS wraps in another. */
static void absorb_control(Arena *arena, const Family *family)
{
    DraftElement *row = &family->node->element;
    DraftElement *part = part_count(family) == 1 ? part_at(family, 0) : NULL;
    if (!part || !takes_tap(row) || !rect_encloses(row->rect, part->rect))
        return;
    bool is_toggle = part->state & TOGGLE_STATE;
    if (is_toggle && (g_strcmp0(row->value, "0") == 0 || g_strcmp0(row->value, "1") == 0))
        row->value = NULL;

    bool is_indicator = is_toggle && !takes_tap(part) && row->role != ROLE_FIELD;
    bool is_twin = row->role == part->role && (is_toggle || row->role == ROLE_LINK) &&
                   (!part->label || says(row->label, part->label));
    if (!is_indicator && !is_twin)
        return;
    row->role = part->role;
    row->label = words_join(arena, row->label, part->label);
    row->state = (row->state & ~TOGGLE_STATE) | part->state;
    row->touch = is_twin ? part->touch : row->touch;
    remove_part(family, 0);
}

static bool reads_as_one(const Outline *outline, const Family *family)
{
    const Node *node = family->node;
    if (part_count(family) > MOST_ROW_PARTS || layout_is_vast(outline->layout, node->element.rect))
        return false;
    if (node->traits & NODE_COLLECTS ||
        (node->element.state & ELEMENT_SCROLLABLE && !node->element.role))
        return false;
    return node->traits & NODE_TAKES_TAP ||
           (node->traits & NODE_GROUPS && control_count(family) == 0);
}

/* Whether what is inside a node that takes no tap says its label, or does once it is lent. */
static bool hand_label_down(const Family *family)
{
    const DraftElement *own = &family->node->element;
    if (part_count(family) == 1 && !part_at(family, 0)->label)
        part_at(family, 0)->label = own->label;
    for (guint i = 0; i < MIN(part_count(family), MOST_ROW_PARTS); i++) {
        const char *label = part_at(family, i)->label;
        bool echoes = family->node->traits & NODE_ECHOES && says(own->label, label);
        if (echoes || says(label, own->label))
            return true;
    }
    return false;
}

static bool wraps_list(const Family *family)
{
    return part_count(family) > 0 && part_at(family, 0)->role == ROLE_LIST &&
           rect_encloses(part_at(family, 0)->rect, family->node->element.rect);
}

/* ROLE_NONE if the node is not worth a line. `texts` is how many it has absorbed. */
static Role choose_role(const Family *family, guint texts)
{
    DraftElement *own = &family->node->element;
    bool is_plain = !own->role || own->role == ROLE_TEXT || own->role == ROLE_IMAGE;
    if (own->state & ELEMENT_SCROLLABLE && is_plain && !(takes_tap(own) && own->label))
        return wraps_list(family) || (own->label && hand_label_down(family)) ? ROLE_NONE
                                                                             : ROLE_LIST;
    if (!is_plain && own->role != ROLE_ROW)
        return own->role;
    if (!own->label && !own->value && (part_count(family) > 0 || !takes_tap(own)))
        return ROLE_NONE;
    if (takes_tap(own))
        return texts > 1 || part_count(family) > 0 || own->role == ROLE_ROW ? ROLE_ROW
                                                                            : ROLE_BUTTON;
    if (family->node->traits & NODE_MODAL)
        return ROLE_DIALOG;
    if (!own->value && hand_label_down(family))
        return ROLE_NONE;
    return own->role ? own->role : ROLE_ITEM;
}

static void gather(const Outline *outline, Node *node)
{
    if (rect_is_empty(node->extent))
        return;
    Family family = {node, outline->elements, outline->elements->len};
    for (guint i = node_child_count(node); i > 0; i--)
        gather(outline, node_child(node, i - 1));

    DraftElement *own = &node->element;
    if (rect_is_empty(own->rect))
        return;
    guint texts = 0;
    own->touch = rect_centre(own->rect);
    if (reads_as_one(outline, &family)) {
        texts = absorb_texts(outline->arena, &family);
        absorb_control(outline->arena, &family);
    }
    own->role = choose_role(&family, texts);
    if (own->role)
        g_ptr_array_add(outline->elements, own);
}

GPtrArray *outline_make(Arena *arena, const Layout *layout, Node *root)
{
    Outline outline = {arena, layout, arena_list(arena)};
    gather(&outline, root);
    GPtrArray *forwards = arena_list(arena);
    for (guint i = outline.elements->len; i > 0; i--)
        g_ptr_array_add(forwards, outline.elements->pdata[i - 1]);
    return forwards;
}
