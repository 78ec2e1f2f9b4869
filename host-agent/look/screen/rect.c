#include "screen/rect.h"

#include <math.h>

enum { MAX_COORDINATE = 1 << 24 };

int rect_coordinate(double value)
{
    if (isnan(value))
        return 0;
    double near = CLAMP(value, -MAX_COORDINATE, MAX_COORDINATE);
    return (int)(near < 0 ? near - 0.5 : near + 0.5);
}

static Rect between(int left, int top, int right, int bottom)
{
    if (right <= left || bottom <= top)
        return (Rect){0};
    return (Rect){left, top, right - left, bottom - top};
}

Rect rect_from_edges(double left, double top, double right, double bottom)
{
    return between(rect_coordinate(left), rect_coordinate(top), rect_coordinate(right),
                   rect_coordinate(bottom));
}

Rect rect_intersect(Rect a, Rect b)
{
    return between(MAX(a.x, b.x), MAX(a.y, b.y), MIN(rect_right(a), rect_right(b)),
                   MIN(rect_bottom(a), rect_bottom(b)));
}

Rect rect_unite(Rect a, Rect b)
{
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    return between(MIN(a.x, b.x), MIN(a.y, b.y), MAX(rect_right(a), rect_right(b)),
                   MAX(rect_bottom(a), rect_bottom(b)));
}

Rect rect_outside_bar(Rect rect, Rect bar)
{
    if (rect_intersect(rect, bar).width < rect.width)
        return rect;
    Rect above = between(rect.x, rect.y, rect_right(rect), bar.y);
    Rect below = between(rect.x, rect_bottom(bar), rect_right(rect), rect_bottom(rect));
    return above.height > below.height ? above : below;
}

bool rect_equal(Rect a, Rect b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

bool rect_holds(Rect rect, Point point)
{
    return point.x >= rect.x && point.x < rect_right(rect) && point.y >= rect.y &&
           point.y < rect_bottom(rect);
}

bool rect_encloses(Rect outer, Rect inner)
{
    return inner.x >= outer.x && rect_right(inner) <= rect_right(outer) && inner.y >= outer.y &&
           rect_bottom(inner) <= rect_bottom(outer);
}

bool rect_shares_line(Rect a, Rect b)
{
    int overlap = MIN(rect_bottom(a), rect_bottom(b)) - MAX(a.y, b.y);
    return 2 * overlap > MIN(a.height, b.height);
}
