/* A skill's steps as calls of this agent's tools. Pure. */
#pragma once

#include "skill/skill.h"

/* The step's arguments without `element`, and with `values` in their templates. With NULL for
 * `values`, the templates stay. */
json_t *flow_arguments(Arena *arena, const FlowStep *step, const json_t *values);

/* Whether the step is a call that a replay can make on the platform, or on some platform if that is
 * unspecified. Fails with INVALID_ARGUMENT. */
bool flow_check_step(const FlowStep *step, Pb__Platform platform, GError **error);

/* The same for every step, which the message names. */
bool flow_check(const Skill *skill, Pb__Platform platform, GError **error);

/* A text for each parameter: the one that `given` has, or else its example. Fails with
 * INVALID_ARGUMENT for a name that the skill lacks, and for a parameter that has neither. */
json_t *flow_values(Arena *arena, const Skill *skill, const json_t *given, GError **error);

/* The texts that the skill types, one a line, for the secrets that they mention. */
const char *flow_typed_texts(Arena *arena, const Skill *skill);
