/* The signs by which a replay can tell that a step has worked. Private to this folder. */
#pragma once

#include "learn/recording.h"
#include "skill/skill.h"

typedef struct {
    const json_t *values; /* the parameters' */
    bool toggles;         /* the goal wants a switch's other state, whichever that is */
    bool is_passing;      /* the screen after the step was only on its way to another */
} LearnContext;

/* Sets the step's signs, and the state that its target must be in. */
void checks_learn(FlowStep *step, Arena *arena, const RecordedStep *recorded, LearnContext context);

/* A task that found its switch set already never touched it. So if no step has a state, this makes
 * a final sign of the switch on the last screen that the goal says most about. */
void checks_learn_final(Skill *skill, Arena *arena, const Screen *last, const json_t *values);
