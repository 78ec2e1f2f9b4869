/* A native view, in terms that Android and iOS share. */
#pragma once

#include "screen/raw_screen.h"

typedef enum {
    NODE_CLICKABLE = 1 << 0,
    NODE_FOCUSABLE = 1 << 1,        /* a screen reader stops on it, so it may be a control */
    NODE_INVISIBLE = 1 << 2,        /* its children may still be visible */
    NODE_IGNORED = 1 << 3,          /* with its children: a scroll bar, or the system's own bars */
    NODE_REPEATS_CHILDREN = 1 << 4, /* its label may only repeat its children's */
    NODE_KEYBOARD = 1 << 5,
    NODE_KEYBOARD_APP = 1 << 6, /* its package is named like a keyboard's */
    NODE_MODAL = 1 << 7,        /* it hides all that is outside it */
    NODE_BAR = 1 << 8,          /* lists scroll under it */
    NODE_TITLE = 1 << 9,        /* it names the page, or holds what does */
    NODE_SPINNER = 1 << 10,
    NODE_COLLECTION = 1 << 11, /* its children are separate things, even when too few to scroll */
    NODE_SYSTEM = 1 << 12,     /* of the package that draws the system's bars */
    NODE_TOAST = 1 << 13,      /* Android's own, which is no part of any window */
    NODE_MESSAGE = 1 << 14,    /* a snackbar or an app's own toast, or a part of one */
    NODE_SELF_DRAWN = 1 << 15, /* what it draws is known only from its children, if it has any */
    NODE_CLICKABLE_TEXT = 1 << 16, /* Android's nearest thing to a link */
} NodeTraits;

typedef struct Node {
    /* What it is by itself. `role` is ROLE_NONE for a view that only holds others. */
    RawElement element;
    NodeTraits traits;
    const char *app;
    int drawing_order; /* among its siblings */

    struct Node *parent;
    GPtrArray *children; /* NULL if it has none */

    /* Set by layout_resolve. A node is drawn over those with a lower `layer`, and its descendants
     * have the layers up to `last_layer`. */
    int layer, last_layer;
    Rect extent;     /* around all that it and its descendants show */
    bool shows_text; /* it or a descendant */

    Rect touch_area; /* set by merge_nodes: the part of it that responds to a tap */
} Node;

/* A node's element is its first member. */
static inline Node *node_of(RawElement *element)
{
    return (Node *)element;
}

static inline guint node_child_count(const Node *node)
{
    return node->children ? node->children->len : 0;
}

static inline Node *node_child(const Node *node, guint index)
{
    return node->children->pdata[index];
}

/* Whether `inner` is `outer` or one of its descendants. */
static inline bool node_contains(const Node *outer, const Node *inner)
{
    return inner->layer >= outer->layer && inner->layer <= outer->last_layer;
}
