/* The text that ties an element to a thing that the goal names. Private to this folder. */
#pragma once

#include "learn/context.h"
#include "screen/screen.h"

typedef struct {
    const char *text; /* one part of another element's label; NULL if there is no anchor */
    /* It names one record among others. Otherwise it is only nearby, as a page's heading is. */
    bool names_record;
} Anchor;

Anchor anchor_find(const LearnContext *context, const Screen *screen, const ScreenElement *element);

/* Whether the text holds a parameter's value. It may be NULL. */
bool anchor_has_value(const LearnContext *context, const char *text);

/* Whether the goal has this part of a label. A short part after the first, such as "On", is taken
 * for a status and does not count. */
bool anchor_is_in_goal(const LearnContext *context, const char *part, bool is_first);
