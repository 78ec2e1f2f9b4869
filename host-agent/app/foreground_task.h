/* One task in the foreground, as `run`, `replay` and `resume` carry it out. Both functions show its
 * progress, wait briefly for the cloud, and print the result. */
#pragma once

#include "app/wiring.h"
#include "cli/cli.h"

/* A new task. Its id is --task-id, which must not be taken, or else a new one. */
ExitCode foreground_task_start(DeviceContext *context, const TaskSpec *spec, Arena *arena,
                               const AgentSettings *settings, GError **error);

/* The task of `world`, which may have been started. */
ExitCode foreground_task_run(DeviceContext *context, const TaskSpec *spec, World *world,
                             const AgentSettings *settings, GError **error);
