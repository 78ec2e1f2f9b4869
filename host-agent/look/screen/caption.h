/* Names for controls that have none. */
#pragma once

#include "screen/screen.h"

/* The label that a person would take `control` to have: that of its row, of a text in its own
 * container, or of a text beside or just above it. NULL if there is none. */
const char *caption_find(const Screen *screen, const ScreenElement *control);
