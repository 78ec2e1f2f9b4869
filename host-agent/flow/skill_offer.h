/* Skills that are near a goal, as a choice for the model. Pure. */
#pragma once

#include "skill/skill.h"
#include "whytap/v1/host_service.pb-c.h"

enum { OFFER_MOST = 3 };

/* The part of a prompt that lists the skills. */
const char *offer_describe(Arena *arena, const GPtrArray *skills);

/* Adds the tool by which the model picks one. */
void offer_add_tool(Pb__PlanRequest *request, Arena *arena, const GPtrArray *skills);

typedef struct {
    const Skill *skill;
    const json_t *values;
    bool leaves_more; /* the goal needs more than the skill does */
} OfferChoice;

/* Reads a call of that tool. The error's message is meant for the model. */
bool offer_read_choice(OfferChoice *choice, Arena *arena, const GPtrArray *skills,
                       const json_t *arguments, GError **error);
