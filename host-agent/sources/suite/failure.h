/* Where an attempt at a case went wrong, and its screenshots. */
#pragma once

#include "suite/case_run.h"

/* NULL if the attempt passed, or took no step. */
const WorldEvent *failure_find_step(const CaseAttempt *attempt);

/* Copies a step's screenshot from the journal to a WebP file. False if the step has none. A file
 * that cannot be written is a warning too. */
bool failure_write_screenshot(const char *path, Journal *journal, const char *task_id, int step);

/* Writes the picture of each run's failure under `folder`, in place of that of the case's last
 * failure, and sets its path in the run. */
void failure_write_screenshots(const char *folder, Journal *journal, const GPtrArray *runs);
