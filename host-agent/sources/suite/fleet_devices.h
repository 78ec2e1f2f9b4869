/* The fleet's devices, and which of them suit a case. */
#pragma once

#include "submit/remote_task.h"
#include "suite/fleet_case.h"

typedef struct {
    const Pb__Device *device;
    bool is_ready; /* it is healthy, and its host is online */
} FleetDevice;

/* Of FleetDevice: those of the project's hosts that can run a flow, online or not. */
GPtrArray *fleet_devices_list(const Submitter *submitter, Arena *arena, GError **error);

/* Those that suit the case and are ready or, if there is none, all that suit it. Fails with
 * INVALID_ARGUMENT, naming the line, if none does. */
GPtrArray *fleet_devices_choose(Arena *arena, const GPtrArray *devices, const SuiteCase *test,
                                const FleetOptions *options, GError **error);

/* What to submit the case with, so that this device, and no device that does not suit, can take it.
 */
Pb__Platform fleet_devices_platform(const FleetDevice *device, const SuiteCase *test,
                                    const FleetOptions *options);
