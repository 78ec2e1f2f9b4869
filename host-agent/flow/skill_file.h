/* Skills as YAML that people edit. docs/skills.md describes it. */
#pragma once

#include "skill/skill.h"
#include "yaml/node.h"

/* A skill that this agent can replay. Fails with INVALID_ARGUMENT, naming the line. */
Skill *skill_file_parse(Arena *arena, const char *text, GError **error);

/* All that a replay uses, which leaves out the record and the recorded element numbers. */
json_t *skill_file_to_json(Arena *arena, const Skill *skill);
const char *skill_file_write(Arena *arena, const Skill *skill);
