/* Finds where to touch each native element, given what lies over it. */
#pragma once

#include "screen/native/layout.h"

/* Moves each element's touch clear of the keyboard and of other controls. Where that cannot be
 * done, it marks the element as covered or hidden. */
void touch_points_choose(Arena *arena, const Layout *layout, const GPtrArray *elements);
