/* Steps that a skill decides. Private to this folder. */
#pragma once

#include "task/step.h"

/* Lets the skill steer from the next step on. */
void follow_start(Run *run, const Skill *skill, const json_t *values);

/* Decides the step, if a skill is steering and has no mismatch. Otherwise the step is the model's,
 * or with no model a finish that says why. Fails only if the screen cannot be read. */
bool follow_decide(Run *run, Step *step, GError **error);

/* For a step that a skill decided and that has been performed, with `fault` if it failed: waits for
 * its signs, and goes on or gives up. The outcome stays unspecified if there is nothing to judge.
 * Fails only if the screen cannot be read. */
bool follow_judge(Pb__Outcome *outcome, Run *run, const Step *step, const Screen *before,
                  const char *fault, GError **error);

/* The skill that the model's call picks; NULL if it is another call. */
Pb__SkillUse *follow_name_choice(const Run *run, const Step *step);

/* Performs that call. The error's message is meant for the model. */
bool follow_choice(Run *run, const Step *step, GError **error);
