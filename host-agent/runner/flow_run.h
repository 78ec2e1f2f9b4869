/* Runs a flow as one task. */
#pragma once

#include "language/recordings.h"
#include "language/variables.h"
#include "runner/runner.h"

typedef struct {
    const Flow *flow;
    const BuiltIns *built_ins;
    /* Where `do` steps find their recordings, and add new ones in the report's arena. With NULL,
     * the model does each. The repair of a skill file goes to the context's destination. */
    Recordings *recordings;
} FlowTask;

/* Fails with INVALID_ARGUMENT, naming the line, if the flow could not run on this device: it uses a
 * tool that the platform lacks, a secret that is not set, or a file that was not given. */
bool flow_run_check(const DeviceContext *context, const Flow *flow, GError **error);

/* Fails with INVALID_ARGUMENT, naming the line, if it uploads a file that is not among these. */
bool flow_run_check_uploads(const Flow *flow, const UploadFile *files, GError **error);

/* Whether a `do` step has a recording for the platform. */
bool flow_run_has_recording(const FlowTask *task, const Statement *statement, ScreenKind kind);

/* Fails with FAILED_PRECONDITION, naming the line, if a step that is sure to be reached on this
 * platform needs a model. */
bool flow_run_check_needs_no_model(const FlowTask *task, ScreenKind kind, GError **error);

/* As runner_run, for a context that has a report. The spec's goal is only the task's name. Its
 * limit on steps is for each `do`. */
bool flow_run(const DeviceContext *context, const TaskSpec *spec, const FlowTask *task,
              World *world, GError **error);
