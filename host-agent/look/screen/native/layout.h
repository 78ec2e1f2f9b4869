/* Works out which part of each native view shows. */
#pragma once

#include "screen/native/node.h"

typedef struct {
    GPtrArray *nodes; /* those that show, from the lowest layer up */
    Rect screen;
    Rect keyboard; /* empty if there is none */
} Layout;

/* Cuts each node's rectangle to the part that shows, which may be none, and hides what is behind a
 * dialog. Sets layers and extents, and leaves children in reading order. */
Layout layout_resolve(Arena *arena, Node *root);

/* Whether it takes up most of the screen, as a backdrop does. */
bool layout_fills_screen(const Layout *layout, Rect rect);
