/* Checks as YAML. Every error is INVALID_ARGUMENT, and names the line. */
#pragma once

#include "flow/yaml_text.h"
#include "whytap/v1/skill.pb-c.h"

#define CHECK_KEYS "shows, hides, absent, matches, page, url, value, state, count, ask"

/* Where a check stands, which decides what it may hold. */
typedef enum {
    CHECK_AUTHORED,         /* in a suite, a flow or a flag */
    CHECK_OF_SKILL,         /* in a skill file */
    CHECK_OF_STEP_ON_TARGET /* in a skill file, in a step whose target is the default */
} CheckPlace;

/* One check, whose texts may use the variables of `values`. Its `timeout` is allowed, and is for
 * the caller to read. */
Pb__Sign *check_yaml_read(Arena *arena, const YamlNode *node, const json_t *values,
                          CheckPlace place, GError **error);
