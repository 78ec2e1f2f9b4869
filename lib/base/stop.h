/* Turns SIGINT, SIGTERM and SIGHUP into a request to stop. A second SIGINT ends the process. */
#pragma once

#include "base/deadline.h"

#include <stdatomic.h>

typedef struct Stop Stop;

/* Call this before any other thread starts, since threads inherit the blocked signals. */
Stop *stop_new(void);
void stop_free(Stop *stop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stop, stop_free)

/* A deadline with no time, which is cancelled by the first signal. */
Deadline stop_deadline(Stop *stop);

/* Blocks until the first signal. */
void stop_wait(Stop *stop);

/* For a thread that its owner stops: a deadline with no time, which is cancelled by `flag`. */
Deadline stop_when_set(atomic_bool *flag);
