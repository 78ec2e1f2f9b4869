/* Which parts of a goal may differ the next time. Private to this folder. */
#pragma once

#include "learn/learn.h"

/* Sets the skill's wording and parameters, from the goal's values that `route` typed or picked. */
void parameters_learn(Skill *skill, Arena *arena, const GPtrArray *route, const Lesson *lesson);
