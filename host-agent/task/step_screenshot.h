/* When a step gets a screenshot, and what happens if there is none to be had. */
#pragma once

#include "task/step.h"

/* Starts the step's screenshot in the background, if the task keeps them. With `is_for_model` it
 * takes one in any case, waits for it, and sets the step's picture_width. A screen that is out of
 * scope or under a browser's dialog gets none. */
void step_screenshot_start(const Run *run, Step *step, bool is_for_model);

/* Waits for the screenshot, and returns its record; NULL if there is none to keep. The step goes on
 * without one, because some apps forbid screenshots. */
ProtobufCMessage *step_screenshot_finish(Run *run, const Step *step);

/* Both of those, for a step that may have no screenshot yet. If the screen has not been read since
 * the last one, as between two checks, that is used again. */
ProtobufCMessage *step_screenshot_take(Run *run, Step *step);
