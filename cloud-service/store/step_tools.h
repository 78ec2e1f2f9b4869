/* The tools that a step's model was offered. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/host_service.pb-c.h"

/* The last that were reported at or before the step. Failing that, sets `*is_inferred` and gives
 * the tools that the task called, with the arguments that it gave them. */
Pb__StepTools *store_get_step_tools(bool *is_inferred, Store *store, Viewer viewer, Arena *arena,
                                    const char *task_id, int step_index, GError **error);
