/* Applies a task's own checks, which do not rest on the decider's word. Private to this folder. */
#pragma once

#include "task/run.h"

/* Whether the task has `until` checks, and all of them hold now. It does not wait. */
bool final_checks_goal_is_reached(const Run *run);

/* For a task that is about to end as succeeded: marks it as verified if its checks hold, and as
 * failed if they do not. Fails as wait_for_checks does. */
bool final_checks_apply(Pb__TaskFinished *ending, const Run *run, GError **error);
