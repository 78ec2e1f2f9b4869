/* What a task is asked to do. It is journalled, so that a resumed task is the same task. */
#pragma once

#include "flow/check_list.h"
#include "tools/confirm_list.h"
#include "tools/scope.h"
#include "whytap/journal/v1/task_spec.pb-c.h"
#include "world/world.h"

#define TASK_ORIGIN(name) PB__TASK_ORIGIN__TASK_ORIGIN_##name

/* 0 means no limit. */
typedef struct {
    gint64 steps;
    gint64 seconds;
    gint64 tokens;
} TaskLimits;

typedef struct {
    const char *goal;
    Pb__TaskOrigin origin;
    Scope scope;
    TaskLimits limits;
    ConfirmList confirm;
    gint64 confirm_seconds;  /* how long an action waits before it counts as refused */
    const CheckList *checks; /* must hold at the end, whatever the decider says; may be NULL */
    const CheckList *until;  /* the task succeeds as soon as these hold; may be NULL */

    /* Where to start; NULL for wherever the device is. It is not journalled: a resumed task has
     * moved on, and a URL may hold a password. */
    const char *app;
    bool app_is_untrusted; /* a remote caller named it, so it must not reach this machine's files */
} TaskSpec;

/* The part of the spec that the task's TaskStarted event lacks. */
Pb__TaskSpec *task_spec_encode(Arena *arena, const TaskSpec *spec);

/* The reverse. `stored` is NULL for a task that an earlier version started, which gets no limits,
 * no checks and no origin. Borrows both. */
TaskSpec task_spec_decode(Arena *arena, const World *world, const Pb__TaskSpec *stored);
