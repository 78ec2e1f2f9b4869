/* What a task did, with the screens between its steps: all that a skill is learned from. */
#pragma once

#include "screen/screen.h"

typedef enum {
    FOOTSTEP_DONE,
    FOOTSTEP_NEEDLESS, /* a replay left it out, because its effect was there already */
    FOOTSTEP_FAILED,
    FOOTSTEP_IN_DOUBT, /* it may or may not have reached the device */
} FootstepResult;

typedef struct {
    const char *tool;
    const json_t *arguments; /* the executable ones */
    const char *purpose, *expected_outcome;
    FootstepResult result;
    bool is_unmet; /* by the model's verdict, or else by a replay's signs */

    /* Set by trail_add. */
    const Screen *before, *after;
    const ScreenElement *element; /* of `before`; NULL if it names none */
} Footstep;

typedef struct {
    Arena *arena;
    GPtrArray *steps; /* of Footstep */
    const Screen *first, *last;
    bool is_cut; /* the task was too long to keep whole */
} Trail;

/* Lives as long as `arena`, and borrows nothing. */
Trail *trail_new(Arena *arena, const Screen *first);

/* `before` is the screen in which the step's `element` argument counts. */
void trail_add(Trail *trail, const Footstep *step, const Screen *before, const Screen *after);

/* Takes the model's verdict on the last step. */
void trail_judge(Trail *trail, bool is_met);
