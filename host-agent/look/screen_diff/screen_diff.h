/* How one screen differs from the one before. Pure. */
#pragma once

#include "screen/screen.h"

/* Whether the app has reacted. A button that merely takes the focus is no reaction. */
bool screen_diff_has_change(const Screen *before, const Screen *after);

/* The element of `after` that `element` of `before` has become; NULL if there is none, or if it
 * could be any of several. */
const ScreenElement *screen_diff_find_element(const Screen *before, const ScreenElement *element,
                                              const Screen *after);

/* A sentence for the model. It names elements of `after` by number, and quotes neither screen. */
const char *screen_diff_describe(Arena *arena, const Screen *before, const Screen *after);
