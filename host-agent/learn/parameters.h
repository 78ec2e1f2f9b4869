/* Which parts of a goal may differ the next time. Private to this folder. */
#pragma once

#include "learn/learn.h"

/* The goal's values that may be parameters, as an object of texts: its variables, what it quotes,
 * and what `route` typed or picked. */
json_t *parameters_propose(Arena *arena, const GPtrArray *route, const Lesson *lesson);

/* Removes the values that no target, input or read of the skill uses. False if there are none. */
bool parameters_drop_unused(json_t *values, const Skill *skill);

/* The goal as a template. */
const char *parameters_wording(Arena *arena, const char *goal, const json_t *values);

/* A name for the step's value that `taken` has no key of: its field's, or else its kind's. */
const char *parameters_name_for(Arena *arena, const RecordedStep *step, const json_t *taken);
