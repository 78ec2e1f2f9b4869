/* How one screen differs from the one before. Pure. */
#pragma once

#include "screen/screen.h"

/* Whether the app has reacted. These do not count: a button that takes the focus, a message that
 * goes, and a new text or position of an element that is ELEMENT_VOLATILE on both screens. */
bool screen_diff_has_change(const Screen *before, const Screen *after);

bool screen_diff_has_message(const Screen *screen, const char *message);

/* A text that is equal for two screens if they differ only in what changes by itself. */
const char *screen_diff_stable_view(Arena *arena, const Screen *screen);

/* The element of `after` that `element` of `before` has become; NULL if there is none, or if it
 * could be any of several. */
const ScreenElement *screen_diff_find_element(const Screen *before, const ScreenElement *element,
                                              const Screen *after);

/* A sentence for the model. It names elements of `after` by number, and quotes neither screen. */
const char *screen_diff_describe(Arena *arena, const Screen *before, const Screen *after);
