/* Whether a screen still says all that it said a while ago. Pure. */
#pragma once

#include "screen/screen.h"

/* Stricter than screen_diff_has_change, since a text that changes by itself may be a price. Only
 * these do not count: a timer that has run on with the clock, a message that has gone and, unless
 * `positions_count`, where the elements are. */
bool screen_is_unchanged(const Screen *before, const Screen *after, gint64 elapsed_ms,
                         bool positions_count);
