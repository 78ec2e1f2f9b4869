/* A thread that takes tasks from the cloud for one device, one at a time, while it is healthy. */
#pragma once

#include "fleet/heartbeat.h"
#include "runner/device_slot.h"

typedef struct Worker Worker;

/* Borrows both. */
Worker *worker_start(const DeviceSlot *slot, Heartbeat *heartbeat);

/* Waits until it has stopped, which it does after the current step once `stop` is cancelled. */
void worker_join(Worker *worker);
