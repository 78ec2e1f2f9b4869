/* Pairs the elements of two reads of one page by position. Pure, and private to this folder. */
#pragma once

#include "screen/screen.h"

/* The element of `other` that has the role and the position of `element` of `screen`, whatever its
 * text is. NULL if there is none. */
const ScreenElement *counterpart_find(const Screen *screen, const ScreenElement *element,
                                      const Screen *other);
