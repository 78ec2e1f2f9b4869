/* The checks `matches` and `url`. A variable's text is literal in both. Pure. */
#pragma once

#include "screen/screen.h"

/* Fails with INVALID_ARGUMENT if the regular expression is malformed or too long, or if it would
 * match any text. */
bool check_pattern_validate(const char *template, const json_t *values, GError **error);

/* Each is NULL if its check holds, and otherwise says what is wrong. */
const char *check_pattern_find_mismatch(Arena *arena, const Screen *screen, const char *template,
                                        const json_t *values);
const char *check_url_find_mismatch(Arena *arena, const Screen *screen, const char *template,
                                    const json_t *values);
