/* A task's limits on steps, tokens and time. Private to this folder. */
#pragma once

#include "task/run.h"

/* NULL if the task may take another step. Otherwise its summary, which names the limit. */
const char *limits_find_reached(const Run *run, guint counted_steps);
