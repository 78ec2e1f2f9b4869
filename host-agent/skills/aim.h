/* Describing an element so that it, and nothing else, is found again. Private to this folder. */
#pragma once

#include "skills/target.h"

/* NULL if nothing but its place tells it from another. */
Pb__Target *aim_at(Arena *arena, const Screen *screen, const ScreenElement *element,
                   const char *goal, const json_t *values);
