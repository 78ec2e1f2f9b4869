/* Draws the elements' numbers on a picture. Private to this folder. */
#pragma once

#include "screen/screen.h"

#include <webp/encode.h>

/* Outlines each element of `screen` but texts, and puts its id at its top left corner. */
void marks_draw(WebPPicture *pixels, const Screen *screen);
