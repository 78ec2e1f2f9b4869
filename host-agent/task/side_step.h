/* Steps that a wait takes by itself. They go through the loop like any other, so each is journalled
 * before it reaches the device, but no observer learns from them. Private to this folder. */
#pragma once

#include "task/wait.h"

/* Scrolls `list`, or the page for NULL. Sets `failure` to the step's error, or to NULL. */
bool side_step_scroll(const char **failure, const Wait *wait, const char *direction,
                      const ScreenElement *list, const char *purpose, GError **error);

/* Sets `mismatch` to NULL if the model says yes, and otherwise to what it said. */
bool side_step_ask(const char **mismatch, const Wait *wait, const char *question, GError **error);
