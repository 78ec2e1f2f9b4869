/* Goals that ask a question, and where on the screen their answers are. Pure. */
#pragma once

#include "screen/screen.h"
#include "skill/skill.h"

/* Judged by its English words, and by its question mark in any language. */
bool answer_is_asked_for(const char *goal);

/* The pattern of the one element that shows `answer` among words of the goal; NULL if there is
 * none. Other words may be data, by which the same answer would be found for ever. */
const char *answer_learn(Arena *arena, const Screen *screen, const char *answer, const char *goal,
                         const json_t *values);

/* NULL unless exactly one answer fits the pattern. */
const char *answer_read(Arena *arena, const Screen *screen, const char *pattern,
                        const json_t *values);
