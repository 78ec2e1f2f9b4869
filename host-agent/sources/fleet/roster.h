/* How each of the host's devices is, and the heartbeat that tells the cloud. */
#pragma once

#include "cloud/cloud.h"

/* Any number of threads may use one at once. */
typedef struct Roster Roster;

/* `host` has the host's own fields, and no devices. */
Roster *roster_new(const Pb__Host *host);
void roster_free(Roster *roster);

/* Adds a copy of the device, or replaces the one of its name. */
void roster_put(Roster *roster, const Pb__Device *device);

/* Sends one heartbeat, and then waits until the next is due: after five seconds, or sooner if a
 * device has changed. For one thread. It logs when the cloud is lost and found. */
void roster_beat(Roster *roster, Cloud *cloud, Deadline stop);
