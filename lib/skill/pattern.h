/* Templates as patterns for a screen's texts. Pure. */
#pragma once

#include "base/json_doc.h"
#include "text_match/text_match.h"

#define PATTERN_ANY_TEXT "{{*}}"
#define PATTERN_ANY_NUMBER "{{#}}"

bool pattern_has_wildcard(const char *pattern);

/* Matches the whole of `text`. A {{name}} that `values` has stands for that text, which is never a
 * pattern itself. Any other {{name}} is read from `text`, within one part of a row's label.
 *
 * Returns what was read, as an object of texts. NULL if the text does not match, or could be read
 * in more than one way. */
json_t *pattern_match(Arena *arena, const char *pattern, const json_t *values, const char *text,
                      TextCase sensitivity);

/* `template` with a wildcard for each number that is not in `kept`. */
const char *pattern_mask_numbers(Arena *arena, const char *template, const char *kept);
