/* The one loop that every task runs: look, decide, journal, approve, act, judge. It knows no
 * decider and no observer. Private to this folder. */
#pragma once

#include "task/decider.h"
#include "task/observer.h"

typedef struct {
    Run run;
    Decider *decider;
    TaskObserver *observer;   /* may be NULL */
    Pb__TaskFinished *ending; /* its status is 0 until the task is to end */
} Loop;

/* Takes one step, or sets the ending, or both. An action that fails is a result like any other:
 * this fails only if the task cannot go on, with CANCELLED or UNAVAILABLE. */
bool loop_iterate(Loop *loop, GError **error);

/* Takes one step, whatever the task's limits and `until` say. */
bool loop_take_step(Loop *loop, GError **error);
