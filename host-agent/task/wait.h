/* Waiting on a running task for checks to hold and for targets to appear.
 *
 * Call these from a decider's `decide`, and not from `perform` or `observe`. A scroll, or a
 * question to the model, is a journalled step of its own that comes before the one being decided,
 * whose `index` moves on. No screen or element from before the call may be used after it.
 *
 * Each sets `mismatch` to NULL on success, and otherwise to what was expected, what was there and
 * the nearest matches. Each fails only if the task cannot go on: the screen cannot be read, the
 * journal cannot be written, or an `ask` gets no answer. */
#pragma once

#include "task/step.h"

#define WAIT_ASK_NEEDS_MODEL "an `ask` check needs a model; set AI_PLANNER_MODEL and its key"

typedef struct {
    const Run *run;
    /* The step being decided; results live in its arena. Each scroll's decision starts as a copy of
     * this step's, so set its source and where it was written first. */
    Step *step;
    /* For a target, and for checks without a timeout of their own. 0 looks once at the steady
     * screen, and CHECK_DEFAULT_TIMEOUT is 5 seconds. */
    gint64 timeout_seconds;
    /* Asked about each screen that does not pass. True ends the wait at once. May be NULL. */
    bool (*is_interrupted)(void *context, const Screen *screen);
    void *context;
} Wait;

/* A timeout that a person wrote, or CHECK_DEFAULT_TIMEOUT, in milliseconds. */
gint64 wait_timeout_ms(const Run *run, gint64 seconds);

/* Waits for each check in turn. It may scroll for `absent`, and never taps. */
bool wait_for_checks(const char **mismatch, const Wait *wait, const CheckList *checks,
                     GError **error);

/* Waits until the authored target has exactly one match, which is enabled, still and not covered.
 * `element` is then that element of run_screen, and otherwise NULL. It does not scroll. */
bool wait_for_target(const ScreenElement **element, const char **mismatch, const Wait *wait,
                     const Pb__Target *target, const json_t *values, GError **error);

/* Scrolls the page and each of its lists, along either axis, until the target has a match. */
bool wait_scroll_to(const char **mismatch, const Wait *wait, const Pb__Target *target,
                    const json_t *values, GError **error);
