/* One turn of the flow decider: from the statement that is due to a step of the task. Private to
 * this folder. */
#pragma once

#include "language/interpreter.h"
#include "task/step.h"

typedef struct {
    const Run *run;
    Step *step;
    const Interpreter *interpreter;
    const Statement *statement;
    Values values; /* of the variables that the statement uses */
    bool has_model;
    /* What became of the app, if it went away by itself and has not been seen since. Else NULL. */
    const char *incident;

    /* What was decided, besides the step's decision. Texts live in the step's arena. */
    const Statement *interruption; /* to be handled first; the step is then left as it was */
    const char *failure;           /* why the step, which is then internal, must fail */
    bool is_error;                 /* that failure says nothing about the app */
    bool holds;                    /* the result of its check or its condition */
    const json_t *read;            /* what a `read` has found */
} Turn;

/* Decides any statement but the inner steps of a `do`. Fails as the waits of task/wait.h do. */
bool turn_decide(Turn *turn, GError **error);

/* Decides a step that applies these checks, whose values are filled in. */
bool turn_decide_checks(Turn *turn, const CheckList *checks, GError **error);

/* Makes the step one that reaches no device, and fails for this reason. */
void turn_fail(Turn *turn, const char *reason);

/* Whether the checks could hold on a screen that shows nothing of the app. */
bool turn_checks_only_absence(const CheckList *checks);
