/* The steps of a recording that a replay must repeat. Private to this folder. */
#pragma once

#include "learn/recording.h"
#include "tools/catalog.h"
#include "tools/request.h"

/* `steps` without those that failed, mistakes that were taken back, detours, and the scrolling that
 * a replay does by itself. Fails with FAILED_PRECONDITION if it is unknown what the rest did. */
GPtrArray *prune_steps(Arena *arena, const GPtrArray *steps, const char *goal, GError **error);

/* Whether the step's tool has any of `traits`. */
bool recorded_step_has(const RecordedStep *step, ToolTraits traits);

/* The text that the step types, selects or sets, trimmed; otherwise NULL. */
const char *recorded_step_input(Arena *arena, const RecordedStep *step);

/* Whether it hands its text to the app, besides typing it. */
bool recorded_step_submits(const RecordedStep *step);
