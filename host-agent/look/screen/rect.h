/* Rectangles. One with no width or no height is empty, wherever it lies. */
#pragma once

#include "screen/screen.h"

/* Rounded, and clamped so that no sum of coordinates overflows. */
int rect_coordinate(double value);

/* Empty if it is inverted. */
Rect rect_from_edges(double left, double top, double right, double bottom);

static inline int rect_right(Rect rect)
{
    return rect.x + rect.width;
}

static inline int rect_bottom(Rect rect)
{
    return rect.y + rect.height;
}

static inline bool rect_is_empty(Rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

static inline gint64 rect_area(Rect rect)
{
    return (gint64)rect.width * rect.height;
}

static inline Point rect_centre(Rect rect)
{
    return (Point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

bool rect_equal(Rect a, Rect b);
Rect rect_intersect(Rect a, Rect b);
Rect rect_unite(Rect a, Rect b);

/* The larger of the parts of `rect` above and below a bar that lies right across it, or all of
 * `rect` if the bar does not. */
Rect rect_outside_bar(Rect rect, Rect bar);

bool rect_holds(Rect rect, Point point);
bool rect_encloses(Rect outer, Rect inner);

/* Whether they stand side by side, as words of one line do. */
bool rect_shares_line(Rect a, Rect b);
