/* Which agents can replay a skill. Pure. */
#pragma once

#include "skill/skill.h"

/* Format 2 adds judged and irreversible steps, reads, second targets, list hints, wildcards, the
 * signs from `absent` on, and a target's test_id, within and among. */
enum { SKILL_FIRST_FORMAT = 1, SKILL_NEWEST_FORMAT = 2 };

/* The oldest format that has everything that the skill uses. */
int skill_format(const Skill *skill);
