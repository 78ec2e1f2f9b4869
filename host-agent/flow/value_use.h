/* Whether a skill's steps have anything to do with the values of its goal. Pure. */
#pragma once

#include "skill/skill.h"

/* Whether a target, an input or a read has the variable of that name. */
bool flow_acts_on_variable(const Skill *skill, const char *name);

/* Whether one of those has the text, with the skill's examples filled in. */
bool flow_acts_on_text(const Skill *skill, const char *text);

/* A text that the skill's goal quotes, and that no step uses or checks. NULL if there is none. Such
 * a skill would do the same to whatever now stands where that thing stood. */
const char *flow_find_unused_quote(Arena *arena, const Skill *skill);
