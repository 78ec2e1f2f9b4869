/* Runs a suite's cases on its devices, with a thread for each, and shows progress. */
#pragma once

#include "suite/case_run.h"

/* Each of `slots` takes the first of `runs` that it may, until none is left or its station is
 * told to stop. One that is out of order takes only those that no other can. */
void scheduler_run(const GPtrArray *runs, const GPtrArray *slots, CaseOptions options);
