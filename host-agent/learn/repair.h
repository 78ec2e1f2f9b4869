/* A skill after the model has done some or all of its steps in its place. Pure. */
#pragma once

#include "learn/recording.h"
#include "skill/skill.h"

/* A step that the model did on another element, after which the skill went on. */
typedef struct {
    guint index;
    const json_t *values; /* the replay's, at that step */
    const RecordedStep *recorded;
} StepRepair;

/* A copy of the skill in which only those steps' targets differ. NULL if a new target would not do:
 * it has lost a parameter, or cannot be told from others. */
Skill *repair_targets(Arena *arena, const Skill *skill, const char *goal, const GArray *repairs);

/* A repair may change the route, and never the outcome. Fails with FAILED_PRECONDITION unless the
 * recording shows what the skill checks at the step where it stopped, and at its end. */
bool repair_check_outcome(const Skill *skill, const json_t *values, guint stopped_at,
                          const Recording *recording, GError **error);
