/* Runs a suite's cases on the fleet, and shows progress. It keeps two tasks submitted for each
 * device that suits one, so that no device idles, and a long suite does not fill the queue. */
#pragma once

#include "suite/fleet_devices.h"

/* Gives a thread its own connection and journal, which live as long as the scheduler's arena. */
typedef bool FleetConnector(Submitter *submitter, Journal **journal, void *context, GError **error);

typedef struct FleetScheduler FleetScheduler;

/* Checks that each of `runs` can be sent, and that one of `devices` suits it. Fails with
 * INVALID_ARGUMENT if not, or as `connect` does. Nothing is submitted yet. */
FleetScheduler *fleet_scheduler_new(Arena *arena, const GPtrArray *runs, const GPtrArray *devices,
                                    const FleetOptions *options, FleetConnector *connect,
                                    void *context, GError **error);

/* Returns when every run has ended, or the submitters are stopped. */
void fleet_scheduler_run(FleetScheduler *scheduler);
