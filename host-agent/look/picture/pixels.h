/* Rectangles of a picture. Private to this folder. */
#pragma once

#include "screen/screen.h"

#include <webp/encode.h>

struct Picture {
    WebPPicture pixels;
};

/* The pixels that show a rectangle of `screen`, grown by `margin` of the screen's units. */
Rect pixels_rect_of(const WebPPicture *pixels, const Screen *screen, Rect rect, double margin);

/* `area` may reach outside the picture. */
void pixels_fill(WebPPicture *pixels, Rect area, guint32 argb);
