/* What a task did, with the screens between its steps: all that a skill is learned from. */
#pragma once

#include "screen/screen.h"

typedef enum {
    RECORDED_STEP_DONE,
    RECORDED_STEP_NEEDLESS, /* a replay left it out, because its effect was there already */
    RECORDED_STEP_FAILED,
    RECORDED_STEP_UNKNOWN, /* it may or may not have reached the device */
} RecordedStepResult;

typedef struct {
    const char *tool;
    const json_t *arguments; /* the executable ones */
    const char *purpose, *expected_outcome;
    RecordedStepResult result;
    bool is_unmet; /* by the model's verdict, or else by a replay's signs */

    /* Set by recording_add. */
    const Screen *before, *after;
    const ScreenElement *element; /* of `before`; NULL if it names none */
} RecordedStep;

typedef struct {
    Arena *arena;
    GPtrArray *steps; /* of RecordedStep */
    const Screen *first, *last;
    bool is_cut; /* the task was too long to keep whole */
} Recording;

/* Lives as long as `arena`, and borrows nothing. */
Recording *recording_new(Arena *arena, const Screen *first);

/* `before` is the screen in which the step's `element` argument counts. */
void recording_add(Recording *recording, const RecordedStep *step, const Screen *before,
                   const Screen *after);

/* Takes the model's verdict on the last step. */
void recording_judge(Recording *recording, bool is_met);
