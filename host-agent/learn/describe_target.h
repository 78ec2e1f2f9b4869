/* Describing an element so that it, and nothing else, is found again. Private to this folder. */
#pragma once

#include "flow/target.h"
#include "learn/context.h"
#include "screen_diff/neighbour.h"

typedef struct {
    Pb__Target *target; /* NULL if nothing stable tells the element from the others */
    bool is_named;      /* the goal names it, or the record that it belongs to */
    bool needs_context; /* its own name is not enough */
} Description;

Description describe_target(const LearnContext *context, const Screen *screen,
                            const ScreenElement *element);

/* The element's neighbour, or else a text further before it that the goal names: the item, and not
 * its price. */
Neighbour describe_owner(const Screen *screen, const ScreenElement *element, const char *goal);

/* A template of the text, with a wildcard for each number that neither the goal has nor a price. */
const char *describe_stable_text(const LearnContext *context, const char *text);
