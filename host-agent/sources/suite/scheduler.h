/* Runs a suite's cases on its devices, with a thread for each, and shows progress. */
#pragma once

#include "device/kept_session.h"
#include "suite/case_run.h"

/* Each of `slots` takes the first of `runs` that it may, until none is left or it is told to stop.
 * One that is down takes only those that no other can. A run that is an error already is only
 * shown. */
void scheduler_run(const GPtrArray *runs, const GPtrArray *slots, KeepSessions keep_sessions);
