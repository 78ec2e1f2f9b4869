/* One task in the foreground, as `run`, `replay` and `resume` carry it out. */
#pragma once

#include "app/parts.h"
#include "cli/cli.h"

/* Runs the station's task with its progress shown, waits briefly for the cloud, and prints the
 * result. It goes on in the recorder's world if there is one, and otherwise has --task-id, which
 * must not be taken, or a new id. */
ExitCode job_run(Station *station, Arena *arena, const AgentSettings *settings, GError **error);
