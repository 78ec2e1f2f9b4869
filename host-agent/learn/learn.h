/* A successful task's recording as a skill. Pure. */
#pragma once

#include "learn/recording.h"
#include "skill/skill.h"

typedef struct {
    const char *goal;
    const Recording *recording;
    /* Each of these may be NULL. */
    const json_t *variables; /* texts that the goal was made from; parameters take their names */
    const char *start;       /* the app or URL that the task was told to start at */
    const char *answer;      /* what the task found out */
    const char *summary;     /* what the model said at the end */
    const Skill *repairs;    /* the skill whose replay the model had to finish */
    /* A value that was not where a skill looked for it. This route is for that value alone. */
    const char *fixed_value;
} Lesson;

/* Fails with FAILED_PRECONDITION or INVALID_ARGUMENT, saying why the task cannot be a skill. */
Skill *learn_skill(Arena *arena, const Lesson *lesson, GError **error);
