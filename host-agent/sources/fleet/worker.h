/* A thread that takes tasks from the cloud for one device, one at a time, while it is healthy. */
#pragma once

#include "fleet/heartbeat.h"
#include "runner/device_slot.h"

#include <stdatomic.h>

/* What all of a host's workers share. */
typedef struct {
    Heartbeat *heartbeat;
    /* A task could not use the model. No device takes a task until the model has answered again. */
    atomic_bool model_has_failed;
    /* A worker takes no task once its context's `stop` is cancelled. Once this is cancelled too, a
     * running task ends after its current step. */
    Deadline end_tasks;
    atomic_int running; /* the workers that have not stopped */
} WorkerGroup;

typedef struct Worker Worker;

/* Borrows both. */
Worker *worker_start(const DeviceSlot *slot, WorkerGroup *group);

/* Waits until it has stopped. */
void worker_join(Worker *worker);
