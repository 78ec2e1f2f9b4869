/* Tells a countdown or a stopwatch in a label from any other change, such as a new price. Pure. */
#pragma once

#include "screen/screen.h"

typedef enum {
    TIMER_NO,
    TIMER_POSSIBLE, /* one number moved as a timer might: "Skip in 5" to "Skip in 3" */
    TIMER_CERTAIN,  /* seconds went down with the clock: "Accept (60 s)" to "Accept (58 s)" */
} TimerEvidence;

/* Compares two texts that were read `elapsed_ms` apart. Either may be NULL. */
TimerEvidence timer_compare(const char *before, const char *after, gint64 elapsed_ms);

/* A copy of `before` in which each label that is a timer, by at least that evidence, reads as it
 * does in `after`. */
const Screen *timer_advance(Arena *arena, const Screen *before, const Screen *after,
                            gint64 elapsed_ms, TimerEvidence required);
