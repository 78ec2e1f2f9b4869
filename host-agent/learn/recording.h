/* What a task did, with the screens between its steps: all that a skill is learned from. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/skill.pb-c.h"

typedef enum {
    RECORDED_STEP_DONE,
    RECORDED_STEP_NEEDLESS, /* a replay left it out, because its effect was there already */
    RECORDED_STEP_FAILED,
    RECORDED_STEP_UNKNOWN, /* it may or may not have reached the device */
} RecordedStepResult;

/* How a text that was on the screen can be read again. */
typedef struct {
    const char *variable, *text;
    const char *pattern;
    Pb__Target *target; /* may be NULL */
} RecordedRead;

typedef struct {
    const char *tool;
    const json_t *arguments; /* the executable ones */
    const char *purpose, *expected_outcome;
    const char *note; /* what the model kept for later steps, or NULL */
    RecordedStepResult result;
    bool is_unmet;        /* by the model's verdict, or else by a replay's checks */
    bool is_judged;       /* the model said that the choice rested on what the screen showed */
    bool is_irreversible; /* it pays, sends or deletes */

    /* Set by recording_add. */
    const Screen *before, *after;
    const ScreenElement *element, *second_element; /* of `before`; NULL if it names none */

    /* Set by learning, in its own copies. */
    RecordedRead read;         /* has a pattern if this is a read that learning has added */
    bool types_variable;       /* its input is the text of such a read */
    bool is_derived;           /* it follows from the screen in a way that only the model knows */
    bool was_reached_sideways; /* by scrolling left or right */
} RecordedStep;

typedef struct {
    Arena *arena;
    GPtrArray *steps; /* of RecordedStep */
    const Screen *first, *last;
    bool is_cut; /* the task was too long to keep whole */
} Recording;

/* Lives as long as `arena`, and borrows nothing. */
Recording *recording_new(Arena *arena, const Screen *first);

/* `before` is the screen in which the step's `element` argument counts. Returns the recording's
 * copy, or NULL if it is full. */
RecordedStep *recording_add(Recording *recording, const RecordedStep *step, const Screen *before,
                            const Screen *after);

/* Takes the model's verdict on the last step. */
void recording_judge(Recording *recording, bool is_met);
