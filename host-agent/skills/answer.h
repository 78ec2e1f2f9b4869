/* Goals that ask a question, and where on the screen their answers are. Pure. */
#pragma once

#include "screen/screen.h"
#include "skill/skill.h"

/* Judged by its English words, and by its question mark in any language. */
bool answer_is_asked_for(const char *goal);

/* The pattern of the one element that shows `answer` with words of its own around it; NULL if there
 * is none. */
const char *answer_learn(Arena *arena, const Screen *screen, const char *answer,
                         const json_t *values);

/* NULL unless exactly one answer fits the pattern. */
const char *answer_read(Arena *arena, const Screen *screen, const char *pattern,
                        const json_t *values);
