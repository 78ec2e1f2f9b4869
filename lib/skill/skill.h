/* Skills: the rules that one must meet, wherever it comes from. Pure. */
#pragma once

#include "base/json_doc.h"
#include "whytap/v1/skill.pb-c.h"

#include <stdbool.h>

enum { SKILL_LARGEST = 256 << 10, SKILL_MOST_PARAMETERS = 8 };

/* Where the answer is, in an answer's pattern. */
#define SKILL_ANSWER "{{answer}}"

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

/* Readable, and the same wherever the same wording is learned from the same page of an app. */
const char *skill_derive_id(Arena *arena, const Skill *skill);

/* Whether a replay of either would do the same, for the same goals. */
bool skill_same_flow(const Skill *a, const Skill *b);

/* Each parameter's example, as an object of texts. */
json_t *skill_examples(Arena *arena, const Skill *skill);

/* The reverse: makes a parameter of each of `values`, which it borrows. */
void skill_set_examples(Skill *skill, Arena *arena, const json_t *values);

/* What a skill is found by: its goal, then its steps' purposes and expected outcomes. */
const char *skill_embedding_text(Arena *arena, const Skill *skill);
