/* A short prompt for small local models: AI_PLANNER_PROMPT=compact. Pure. */
#pragma once

#include "planner/prompt.h"
#include "whytap/v1/host_service.pb-c.h"

enum { COMPACT_PROMPT_RECENT_STEPS = 6 };

/* Replaces the prompts of a full request, and narrows its tools to those that suit the screen, each
 * with the elements that suit it. The tools that it had are not changed.
 *
 * On a screen outside the task's scope the request stays as it is: the way back may need any tool,
 * and a list of elements would tell of a screen that is not to be shown. */
void compact_prompt_apply(Pb__PlanRequest *request, Arena *arena, const Situation *situation);
