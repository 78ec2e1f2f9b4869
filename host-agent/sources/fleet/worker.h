/* A thread that takes tasks from the cloud for one device, one at a time, while the device is well.
 */
#pragma once

#include "fleet/bench.h"
#include "fleet/roster.h"

typedef struct Worker Worker;

/* Borrows both. */
Worker *worker_start(const Bench *bench, Roster *roster);

/* Waits until it has stopped, which its station's `stop` makes it do after the current step. */
void worker_join(Worker *worker);
