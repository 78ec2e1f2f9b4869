/* One device, and all that tasks on it share. For one thread at a time. */
#pragma once

#include "task/task.h"

/* Borrows its parts. */
typedef struct {
    Deadline stop;
    Task task;         /* what each task starts from */
    Recorder recorder; /* likewise */
    Cloud *cloud;      /* for a task's lease; NULL if there is none */
} Station;

/* task_run for a task that did not come from the queue. An operator can still cancel it. */
bool station_run(const Station *station, const Task *task, Recorder *recorder, GError **error);
