/* Names for controls that have none. */
#pragma once

#include "screen/screen.h"

/* The label that a person would take `control` to have: that of its row, or of a text beside or
 * just above it. NULL if there is none. */
const char *caption_find(const ScreenElement *elements, int count, const ScreenElement *control);
