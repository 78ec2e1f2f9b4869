/* Runs the flow that a submitted task carries. It reads no file of this machine's. */
#pragma once

#include "runner/runner.h"

/* As runner_run. `flow` may be NULL, if the cloud has lost it. The world has no ending if the flow
 * cannot run on this device. Otherwise a FlowReport is journalled with its ending. */
bool submitted_flow_run(const Pb__TaskFlow *flow, const DeviceContext *context,
                        const TaskSpec *spec, World *world, GError **error);
