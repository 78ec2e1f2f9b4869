/* The checks by which a replay can tell that a step has worked. Private to this folder. */
#pragma once

#include "learn/context.h"
#include "learn/recording.h"
#include "skill/skill.h"

/* Sets the checks of the step at `index` in `route`, and the state that its target must be in. */
void learn_checks(FlowStep *step, const LearnContext *context, const GPtrArray *route, guint index);

/* For each quoted value and each number of the wording that no step uses, adds a check to the step
 * that made it appear. Two taps on + then fail unless they lead to the goal's 4. */
void learn_goal_checks(Skill *skill, const LearnContext *context, const GPtrArray *route);

/* A task that found its switch set already never touched it. So if no step has a state, this makes
 * a final check of the switch on the last screen that the goal says most about. */
void learn_final_checks(Skill *skill, const LearnContext *context, const Screen *last);

/* The text with its variables' names, and with `mask` in place of the context's item texts. NULL
 * passes through. */
const char *learn_template(const LearnContext *context, const char *text, const char *mask);

/* Whether the text has one of the context's item texts. It may be NULL. */
bool learn_mentions_item(const LearnContext *context, const char *text);
