/* The decider that asks the model for each step. */
#pragma once

#include "planner/planner.h"
#include "task/decider.h"

/* When the model is shown a screenshot beside the list. */
typedef enum {
    VISION_OFF,
    VISION_AUTO, /* only for a screen whose list says next to nothing */
    VISION_ALWAYS,
} Vision;

typedef struct {
    const Planner *planner; /* NULL if no model is set */
    Vision vision;
} ModelOptions;

/* Lives as long as `arena`. It fails a task in which the model keeps repeating itself. */
Decider *model_decider_new(Arena *arena, ModelOptions options);

/* Sends one request, and makes the reply's tool call the step's decision and arguments. */
bool model_decider_consult(const Planner *planner, const Run *run, Step *step,
                           const Pb__PlanRequest *request, GError **error);
