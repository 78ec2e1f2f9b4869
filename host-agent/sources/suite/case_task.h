/* One attempt at a suite's case, as a task on one device. It reads files only through the suite's
 * FileSource, and writes none. */
#pragma once

#include "language/recordings.h"
#include "runner/runner.h"
#include "suite/suite_file.h"

typedef struct {
    const SuiteCase *test;
    /* It finds its recordings there, and adds what it learns or repairs, in the report's arena.
     * With NULL, the model does every sentence. */
    Recordings *recordings;
    bool heals; /* the model may repair a recording */
    TaskReport *report;
} CaseTask;

/* Whether it could run at all: runner_check's errors, INVALID_ARGUMENT for a step that the platform
 * lacks, and FAILED_PRECONDITION if it needs a model and there is none. The message starts with the
 * line. The context must have the suite's uploads. The spec is as for case_task_run. */
bool case_task_check(const CaseTask *task, const DeviceContext *context, const TaskSpec *spec,
                     GError **error);

/* As runner_run. The spec gives the goal for a flow's record, the scope, the limits, and the app
 * for a case that names none. */
bool case_task_run(const CaseTask *task, const DeviceContext *context, const TaskSpec *spec,
                   World *world, GError **error);
