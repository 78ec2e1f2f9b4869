/* What tells an element from others like it: the row, line or heading that it belongs to. Pure. */
#pragma once

#include "screen/screen.h"

typedef enum {
    NEIGHBOUR_AROUND, /* the row or the card that holds it */
    NEIGHBOUR_IN_LINE,
    NEIGHBOUR_BEFORE, /* the last text before it, which may have nothing to do with it */
    NEIGHBOUR_NONE,
} Nearness;

typedef struct {
    const char *label; /* NULL if it has no neighbour */
    Nearness nearness;
} Neighbour;

Neighbour neighbour_of(const Screen *screen, const ScreenElement *element);
