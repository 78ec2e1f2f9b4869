/* What a `read` step finds on a screen. Pure. */
#pragma once

#include "language/flow.h"

/* Sets `read` to an object with a text for each of the step's outputs, and returns NULL. Unless
 * exactly one reading fits, it returns what is wrong instead. */
const char *reading_find(json_t **read, Arena *arena, const Statement *statement,
                         const json_t *values, const Screen *screen);
