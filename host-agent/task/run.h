/* A task in progress, as the loop's stages, its decider and its observers see it. */
#pragma once

#include "task/resources.h"
#include "task/spec.h"

/* All that a message may say about such a screen, since its content must not be stored. */
#define RUN_OUT_OF_SCOPE "the screen is outside the task's apps and sites"

typedef struct {
    Arena *arena; /* lives as long as the task */
    const TaskSpec *spec;
    const TaskResources *resources;
    World *world;
    Device *device;
    Deadline deadline; /* the time limit, the lease and the stop signal */
    bool is_resumed;
    guint steps_before; /* how many steps it had when it was resumed */

    GString *last_change;     /* what the last action did to the screen; empty before the first */
    guint screenshot_errors;  /* in a row */
    GString *last_picture;    /* the last step's screenshot, as it was recorded */
    gint64 last_picture_time; /* the device_screen_time of its screen; 0 if there is none */
    guint retries;            /* steps in a row whose screen changed before their action */
} Run;

/* The screen that was last read. */
const Screen *run_screen(const Run *run);

bool run_is_in_scope(const Run *run);

/* Returns NULL if the screen is as wanted, and otherwise what is wrong with it. */
typedef const char *ScreenTest(void *context, Arena *arena, const Screen *screen);

/* When to give up waiting for the screen. */
typedef struct {
    gint64 unchanged_ms; /* once it has stayed the same for this long */
    gint64 total_ms;
} WaitLimits;

/* --settle-ms without a change, and five times that in all. */
WaitLimits run_wait_limits(const Run *run);

/* Applies `test` to the screen, and again after each change, until it passes or a limit is reached.
 * Sets `mismatch` to the last result. Fails only if the screen cannot be read. */
bool run_wait_within(const char **mismatch, const Run *run, Arena *arena, WaitLimits limits,
                     ScreenTest *test, void *context, GError **error);

/* The same within run_wait_limits. */
bool run_wait_until(const char **mismatch, const Run *run, Arena *arena, ScreenTest *test,
                    void *context, GError **error);
