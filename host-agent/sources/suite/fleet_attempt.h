/* One attempt at a case, as a task on the fleet. */
#pragma once

#include "submit/remote_task.h"
#include "suite/case_run.h"

/* Submits the request, follows its task to the end, and sets the run's last attempt, its slot and
 * its time. The task is copied to `journal`, from which reports are made. If the submitter is
 * stopped, the task is cancelled.
 *
 * Returns whether the case may be tried again: a device ran the task, and no longer does. */
bool fleet_attempt_run(CaseRun *run, const Submitter *submitter, Journal *journal,
                       const Pb__SubmitTaskRequest *request);

/* For an attempt that no device ran, or whose end is not known. With no fault, the case is skipped.
 */
void fleet_attempt_skip(CaseRun *run, const char *fault);
