/* The decider that follows a flow. Private to this folder. */
#pragma once

#include "runner/flow_run.h"

typedef struct {
    const DeviceContext *context;
    const FlowTask *task;
    TaskLimits limits; /* on steps for each `do`, and on tokens for all of them */
} FlowDeciderOptions;

/* Lives as long as `arena`, and borrows the options. */
Decider *flow_decider_new(Arena *arena, const FlowDeciderOptions *options);
