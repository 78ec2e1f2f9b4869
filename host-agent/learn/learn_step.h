/* One recorded step as a step of a skill. Private to this folder. */
#pragma once

#include "learn/context.h"
#include "learn/recording.h"
#include "skill/skill.h"

/* The step at `index` in `route`. One that could not be replayed safely becomes a judged step. Adds
 * to the context's values and item texts. */
FlowStep *learn_step(LearnContext *context, const GPtrArray *route, guint index);

/* Sets the step's targets and list hint. False if the step must be judged instead. */
bool learn_step_targets(FlowStep *step, const LearnContext *context, const GPtrArray *route,
                        guint index);

/* Whether the step does the same on every page. */
bool learn_step_works_anywhere(const RecordedStep *step);
