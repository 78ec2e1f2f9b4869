/* The two ways to reach a model. Both give the same answer for the same reply. */
#pragma once

#include "cloud/cloud.h"
#include "llm/llm.h"

/* Has `llm` or `cloud`, and borrows it. */
typedef struct {
    Llm *llm;
    Cloud *cloud;
    const char *model;  /* to ask the cloud for; NULL for its default */
    gint64 timeout_ms;  /* for one answer from the cloud */
    gint64 patience_ms; /* for a cloud that is unavailable */
    bool uses_compact_prompt;
} Planner;

/* The reason code of planner_ask's UNAVAILABLE. */
#define PLANNER_REASON_UNUSABLE "MODEL_UNUSABLE"

/* As llm_plan, but fails only as deadline_check does, or with UNAVAILABLE and what to try. */
Pb__PlanResponse *planner_ask(const Planner *planner, Arena *arena, const Pb__PlanRequest *request,
                              Deadline deadline, GError **error);

/* Sends the smallest possible request, to learn whether the model answers. Fails as above. */
bool planner_probe(const Planner *planner, Deadline deadline, GError **error);
