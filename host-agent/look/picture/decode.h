/* From PNG to pixels. Private to this folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <webp/encode.h>

/* Fills `pixels`, and gives the PNG's own size. A phone's screen takes over 10 MB, so it is shrunk
 * as its rows are read, by the largest whole factor that leaves a side of `min_side` or more.
 * Fails with INVALID_ARGUMENT. */
bool decode_png(WebPPicture *pixels, int *width, int *height, GBytes *png, int min_side,
                GError **error);
