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
