/* From a step's decision to its result. Private to this folder. */
#pragma once

#include "actions/perform.h"
#include "task/step.h"

/* Starts the step's result, and returns the call that its decision asks for. */
ToolCall action_prepare(const Run *run, Step *step);

/* Whether the call can be performed: its arguments are valid, its elements are on the
 * screen, and that screen is within the task's scope. The error's message is meant for the model.
 */
bool action_check(ToolCall *call, const Step *step, GError **error);

/* Sets the step's status and result. `action_error` is NULL if the action was done. */
void action_set_result(Step *step, const ToolCall *call, const GError *action_error);

/* Adds to the result what became of the screen and the app. The screen must be steady. */
void action_describe_effect(const Run *run, Step *step, const ToolCall *call);
