/* The kinds of text in targets, checks and skill files. Every error is INVALID_ARGUMENT, and names
 * the line. Each function succeeds, and leaves its result as it was, if `node` is NULL. */
#pragma once

#include "yaml/node.h"

/* A text without the white space at its ends, such as the line break of a folded scalar. */
bool check_yaml_read_trimmed(const char **text, Arena *arena, const YamlNode *node, GError **error);

/* One of the format's own words, such as a role, in lower case. */
bool check_yaml_read_keyword(const char **keyword, Arena *arena, const YamlNode *node,
                             GError **error);

/* A text to look for on a screen. YAML reads an unquoted `Order #99 placed` as `Order`, which would
 * match any order, so that is refused. */
bool check_yaml_read_screen_text(const char **text, Arena *arena, const YamlNode *node,
                                 GError **error);

/* Refuses a {{name}} in the node's text that `values` lacks. */
bool check_yaml_check_variables(const YamlNode *node, const json_t *values, GError **error);
