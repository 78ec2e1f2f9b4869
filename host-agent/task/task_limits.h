/* A task's limits on steps, tokens and time. */
#pragma once

#include "task/run.h"

/* NULL if the task may take another step. Otherwise its summary, which names the limit. */
const char *limits_find_reached(const Run *run);

/* How many more steps the model may take; 0 if there is no limit. */
gint64 limits_steps_left(const Run *run);
