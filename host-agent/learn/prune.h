/* The steps of a recording that are worth repeating. Private to this folder. */
#pragma once

#include "learn/recording.h"
#include "tools/catalog.h"

/* Without failed steps, detours, and the scrolling that a replay does by itself. Fails with
 * FAILED_PRECONDITION, saying why, if repeating the rest might not do what the task did. */
GPtrArray *prune_recording(Arena *arena, const Recording *recording, const char *goal,
                           GError **error);

/* Whether the step's tool has any of `traits`. */
bool recorded_step_has(const RecordedStep *step, ToolTraits traits);

/* The text that the step types, or the option that it selects; otherwise NULL. */
const char *recorded_step_input(Arena *arena, const RecordedStep *step);

/* Whether it hands its text to the app, besides typing it. */
bool recorded_step_submits(const RecordedStep *step);
