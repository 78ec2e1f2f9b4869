/* Targets and checks as YAML, the same in skill files, suites and flags. Every error is
 * INVALID_ARGUMENT, and names the line. */
#pragma once

#include "whytap/v1/skill.pb-c.h"
#include "yaml/node.h"

/* Each of these three succeeds, and leaves its result as it was, if `node` is NULL. */

/* A text without the white space at its ends, such as the line break of a folded scalar. */
bool check_yaml_read_trimmed(const char **text, Arena *arena, const YamlNode *node, GError **error);

/* One of the format's own words, such as a role, in lower case. */
bool check_yaml_read_keyword(const char **keyword, Arena *arena, const YamlNode *node,
                             GError **error);

bool check_yaml_read_target(Pb__Target **target, Arena *arena, const YamlNode *node,
                            GError **error);

/* One check, whose texts may use the variables of `values`. */
Pb__Sign *check_yaml_read(Arena *arena, const YamlNode *node, const json_t *values,
                          bool step_has_target, GError **error);
