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

/* The texts that lead up to the element, such as an item's name and its price, by their distance
 * from 1. There is none beyond a control. */
Neighbour neighbour_leading(const Screen *screen, const ScreenElement *element, int distance);
