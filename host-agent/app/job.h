/* One task in the foreground, as `run`, `replay`, `resume` and `suite` carry it out. */
#pragma once

#include "app/parts.h"
#include "cli/cli.h"

typedef struct {
    const AgentSettings *settings;
    Deadline stop;
    Task task;
    Recorder recorder;
    Cloud *cloud; /* NULL if there is none */
} Job;

/* Fills in the journal and the cloud, and a world for --task-id or a new id. The settings, the stop
 * signal and the task are the caller's to set first. */
bool job_connect(Job *job, Arena *arena, GError **error);

/* Runs the task as task_run does, and refuses an id that is taken. */
bool job_run(Job *job, GError **error);

/* Runs it with its progress shown, waits briefly for the cloud, and prints the result. */
ExitCode job_run_and_report(Job *job, Arena *arena, GError **error);
