/* Elements that repeat, such as a list's rows or a menu's entries, and what belongs to each. Pure.
 */
#pragma once

#include "screen/screen.h"

/* The smallest part of the screen's structure that holds both, or else the whole screen. */
ElementGroup similar_items_common_group(const Screen *screen, const ScreenElement *a,
                                        const ScreenElement *b);

/* The nearest row, or the nearest scrolling list, around the element. NULL if there is none. */
const ScreenElement *similar_items_row_of(const Screen *screen, const ScreenElement *element);
const ScreenElement *similar_items_list_of(const Screen *screen, const ScreenElement *element);

/* Whether they have the same role and label. An element is not its own twin. */
bool similar_items_are_twins(const ScreenElement *a, const ScreenElement *b);
bool similar_items_has_twin(const Screen *screen, const ScreenElement *element);

/* Whether they are two entries of one list, column or bar. */
bool similar_items_are_alike(const Screen *screen, const ScreenElement *a, const ScreenElement *b);

/* How many other elements are like this one. */
int similar_items_count(const Screen *screen, const ScreenElement *element);

/* A short hash of what was on offer when the element was picked: the texts of the items like it, in
 * their order. `values` may differ without changing it. "alone" if there are no such items. */
const char *similar_items_digest(Arena *arena, const Screen *screen, const ScreenElement *element,
                                 const json_t *values);
