/* Tries a new skill on the screens that taught it, with no device. Private to this folder. */
#pragma once

#include "screen/screen.h"
#include "skill/skill.h"

/* `route` has the recorded step for each of the skill's. Fails with FAILED_PRECONDITION unless a
 * replay would make the same moves, and find that its checks hold. */
bool prove_skill(const Skill *skill, const GPtrArray *route, const Screen *last, GError **error);
