/* Finds where to touch each native element, given what lies over it. */
#pragma once

#include "screen/native/layout.h"

/* Sets each element's touch point and gesture area, clear of whatever is drawn over it. Where that
 * cannot be done, it marks the element as covered, obscured or hidden. */
void touch_points_choose(Arena *arena, const Layout *layout, const GPtrArray *elements);
