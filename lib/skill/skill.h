/* Skills: the rules that one must meet, wherever it comes from. Pure. */
#pragma once

#include "base/json_doc.h"
#include "whytap/v1/skill.pb-c.h"

#include <stdbool.h>

enum { SKILL_LARGEST = 256 << 10, SKILL_MOST_PARAMETERS = 8 };

/* Where the answer is, in an answer's pattern. */
#define SKILL_ANSWER "{{answer}}"

/* In place of a tool's name, for a step that reads variables from the screen. */
#define SKILL_READ "read"

typedef Pb__Skill Skill;
typedef Pb__FlowStep FlowStep;

/* Fills in an empty wording and id. Fails with INVALID_ARGUMENT, naming the field. */
bool skill_complete(Skill *skill, Arena *arena, GError **error);

/* The same rules for one part, whose templates may use the parameters of `skill`. */
bool skill_check_parameters(const Skill *skill, GError **error);
bool skill_check_step(const Skill *skill, const FlowStep *step, GError **error);
bool skill_check_answer(const Skill *skill, GError **error);

/* The same for a check, whose templates may use the names in `examples`. */
bool skill_check_sign(const Pb__Sign *sign, const json_t *examples, bool step_has_target,
                      GError **error);

/* The same for the state that a check expects. */
bool skill_check_expected_state(const char *state, GError **error);

bool skill_sign_takes_target(const Pb__Sign *sign);

/* Whether the sign scrolls or asks the model, so that no one screen settles it. */
bool skill_sign_takes_steps(const Pb__Sign *sign);

/* Whether it takes steps, or has a timeout. */
bool skill_sign_needs_own_wait(const Pb__Sign *sign);

bool skill_step_reads(const FlowStep *step);

/* NULL unless the step is a read. */
const char *skill_read_pattern(Arena *arena, const FlowStep *step);

/* Readable, and the same wherever the same wording is learned from the same page of an app. */
const char *skill_derive_id(Arena *arena, const Skill *skill);

/* Whether they are equal but for their records. */
bool skill_same_flow(const Skill *a, const Skill *b);

/* Whether a replay of either would do the same, though their examples and purposes may differ. */
bool skill_same_actions(const Skill *a, const Skill *b);

/* Each parameter's example, as an object of texts. */
json_t *skill_examples(Arena *arena, const Skill *skill);

/* The same, and an empty text for each variable that a step reads. */
json_t *skill_variables(Arena *arena, const Skill *skill);

/* The reverse of skill_examples: makes a parameter of each of `values`, which it borrows. */
void skill_set_examples(Skill *skill, Arena *arena, const json_t *values);

/* What a skill is found by: its goal, then its steps' purposes and expected outcomes. */
const char *skill_embedding_text(Arena *arena, const Skill *skill);
