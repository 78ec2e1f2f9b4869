/* Notices a task that repeats itself. Progress is seeing something that was not seen before,
 * so scrolling through a long list is progress and scrolling at its end is not. Pure. */
#pragma once

#include "base/arena.h"

typedef enum {
    PROGRESS_FINE,
    PROGRESS_SLOW,  /* the model should be told */
    PROGRESS_STUCK, /* it was told, and went on */
} ProgressState;

typedef struct Progress Progress;

/* Lives as long as `arena`. */
Progress *progress_new(Arena *arena);

/* Call at the start of each step. `view` is any text that is the same for the same screen. */
ProgressState progress_see(Progress *progress, const char *view);

/* Call for the step's action, unless it is one that may well be repeated, such as waiting. */
void progress_act(Progress *progress, const char *action);

/* What is wrong, as a clause, when the state is not PROGRESS_FINE. */
const char *progress_describe_problem(Arena *arena, const Progress *progress);
