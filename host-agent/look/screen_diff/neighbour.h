/* The row, line or heading that an element belongs to, which distinguishes it from others with the
 * same label. Pure. */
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
    bool is_guessed;  /* the label is a guess, and not a text that the screen shows */
    bool is_volatile; /* it changes by itself */
} Neighbour;

Neighbour neighbour_of(const Screen *screen, const ScreenElement *element);

/* The text `distance` elements before this one, such as an item's price at 1 and its name at 2.
 * There is none if a control lies between. */
Neighbour neighbour_leading(const Screen *screen, const ScreenElement *element, int distance);
