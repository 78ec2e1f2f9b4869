/* The parts of a screen that scroll: the page, which NULL stands for, and its lists. Pure. */
#pragma once

#include "screen/screen.h"

#define SCROLL_VERTICAL (SCREEN_MORE_ABOVE | SCREEN_MORE_BELOW)
#define SCROLL_HORIZONTAL (SCREEN_MORE_LEFT | SCREEN_MORE_RIGHT)

/* Whether the source says exactly where the area has more. Otherwise only trying tells. */
bool scroll_area_reports_ends(const Screen *screen, const ScreenElement *list);

/* Where the area may have more. A list is never taken to scroll sideways without evidence, since a
 * swipe along a row may delete it. */
ScreenMore scroll_area_sides(const Screen *screen, const ScreenElement *list);

/* The lists directly in the area. A picker is not one, since scrolling it changes its value. */
GPtrArray *scroll_area_inner_lists(Arena *arena, const Screen *screen, const ScreenElement *list);

/* Whether so little of `inner` shows, at one of the area's `sides`, that it is better scrolled once
 * the area has moved. */
bool scroll_area_is_cut(const Screen *screen, const ScreenElement *list, const ScreenElement *inner,
                        ScreenMore sides);

/* A text that is the same for a list that shows the same, wherever its area has moved it. */
const char *scroll_area_signature(Arena *arena, const Screen *screen, const ScreenElement *list);

/* The list with this id that is most nearly at `rect`; NULL if there is none. */
const ScreenElement *scroll_area_find(const Screen *screen, const char *test_id, Rect rect);
