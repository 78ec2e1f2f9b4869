#include "picture/pixels.h"

#include "screen/rect.h"

/* The scale comes from the widths, since a screen's height may leave out a system bar. */
Rect pixels_rect_of(const WebPPicture *pixels, const Screen *screen, Rect rect, double margin)
{
    double scale = (double)pixels->width / MAX(screen->width, 1);
    double grown = margin > 0 ? margin * scale + 1 : 0; /* the extra pixel is for rounding */
    return rect_from_edges(rect.x * scale - grown, rect.y * scale - grown,
                           rect_right(rect) * scale + grown, rect_bottom(rect) * scale + grown);
}

void pixels_fill(WebPPicture *pixels, Rect area, guint32 argb)
{
    area = rect_intersect(area, (Rect){0, 0, pixels->width, pixels->height});
    for (int y = area.y; y < rect_bottom(area); y++) {
        for (int x = area.x; x < rect_right(area); x++)
            pixels->argb[y * pixels->argb_stride + x] = argb;
    }
}
