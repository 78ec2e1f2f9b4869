/* Targets as YAML. Every error is INVALID_ARGUMENT, and names the line. */
#pragma once

#include "whytap/v1/skill.pb-c.h"
#include "yaml/node.h"

#define TARGET_AUTHORED_KEYS "test_id, role, label, beside, within, state, index"

/* A target in a flow or a check: a label, or a mapping of TARGET_AUTHORED_KEYS. Its texts may use
 * the variables that `values` has. */
Pb__Target *target_yaml_read_authored(Arena *arena, const YamlNode *node, const json_t *values,
                                      GError **error);

/* A target in a skill file. Succeeds, and leaves `target` as it was, if `node` is NULL. */
bool target_yaml_read_learned(Pb__Target **target, Arena *arena, const YamlNode *node,
                              GError **error);
