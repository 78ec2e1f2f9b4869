/* Whoever chooses a task's actions: the model, a skill that is replayed, or an MCP client. An
 * implementation has this struct as its first member. */
#pragma once

#include "task/step.h"

typedef struct Decider Decider;

/* Every function but `decide` may be NULL. */
struct Decider {
    /* Called once, when the first screen has been read. An error ends the task. */
    bool (*start)(Decider *decider, const Run *run, GError **error);

    /* Sets the step's decision and arguments, or its failure. It may read the screen again, but
     * must not act. An error ends the task, once the step's `records` are journalled. */
    bool (*decide)(Decider *decider, const Run *run, Step *step, GError **error);

    /* Performs a step that `decide` marked as internal. An error only fails that step. */
    bool (*perform)(Decider *decider, const Run *run, const Step *step, GError **error);

    /* Called when the step's action has been tried and the screen is steady, before its result is
     * journalled. It may wait for the screen, and set the step's outcome. Fails only if the screen
     * cannot be read. */
    bool (*observe)(Decider *decider, const Run *run, Step *step, GError **error);

    /* Asked when the task has succeeded: whether the decider has itself applied checks that do not
     * rest on the model's word. */
    bool (*has_verified)(const Decider *decider);
};
