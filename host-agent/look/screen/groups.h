/* Works out which elements of a list belong together, from their places in the source's tree. */
#pragma once

#include "screen/screen.h"

/* As in RawElement, but `shared_depth` is with the element before it in the list. */
typedef struct {
    int depth, shared_depth;
} TreePosition;

/* Sets each element's `parent_id` and `group`. The groups live in `arena`. */
void groups_assign(Arena *arena, ScreenElement *elements, const TreePosition *positions, int count);
