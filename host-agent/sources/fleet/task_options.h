/* The checks and limits that a submitted task carries. Pure. */
#pragma once

#include "task/spec.h"

/* `spec` has the host's own rules, which this can only add to. `options` may be NULL. Fails with
 * INVALID_ARGUMENT if any of them cannot be applied, and the task must then not run. */
bool task_options_apply(TaskSpec *spec, Arena *arena, const Pb__TaskOptions *options,
                        GError **error);
