/* Describing an element so that it, and nothing else, is found again. Private to this folder. */
#pragma once

#include "flow/target.h"
#include "screen_diff/neighbour.h"

/* The element's neighbour, or else a text further before it that the goal names: the item, and not
 * its price. */
Neighbour describe_owner(const Screen *screen, const ScreenElement *element, const char *goal);

/* NULL if several elements match, and they differ only by position. */
Pb__Target *describe_target(Arena *arena, const Screen *screen, const ScreenElement *element,
                            const char *goal, const json_t *values);
