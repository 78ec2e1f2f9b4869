/* What is drawn over a native view, and which part of the view that leaves free. */
#pragma once

#include "screen/native/layout.h"

/* A source does not say whether a view is opaque, so there are degrees of cover. */
typedef enum {
    COVER_CONTROL = 1 << 0,  /* it takes the tap itself */
    COVER_CONTENT = 1 << 1,  /* it shows text, as a snackbar does */
    COVER_POSSIBLE = 1 << 2, /* any other view, which may be clear, or the view's own label */
    COVER_OWN = 1 << 3,      /* a control inside the view */
} CoverKinds;

typedef struct {
    const Layout *layout;
    GPtrArray *controls, *others; /* of Node, the topmost first */
} Covers;

/* `elements` are those that merge_nodes chose. */
Covers covers_find(Arena *arena, const Layout *layout, const GPtrArray *elements);

/* The topmost cover of `node` at `point`, or NULL. */
const Node *covers_at(const Covers *covers, const Node *node, Point point, CoverKinds kinds);

/* Whether a backdrop that takes taps lies over all of it. */
bool covers_has_backdrop(const Covers *covers, const Node *node);

typedef gint64 RectScore(Rect rect);

/* The best part of `area` that neither the keyboard nor a cover of `node` lies over. Empty if there
 * is none. */
Rect covers_free_part(const Covers *covers, const Node *node, Rect area, CoverKinds kinds,
                      RectScore *score);
