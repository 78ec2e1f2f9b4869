/* How each of the host's devices is, and the heartbeat that tells the cloud. */
#pragma once

#include "cloud/cloud.h"

/* Any number of threads may use one at once. */
typedef struct Heartbeat Heartbeat;

/* `host` has the host's own fields, and no devices. */
Heartbeat *heartbeat_new(const Pb__Host *host);
void heartbeat_free(Heartbeat *heartbeat);

/* Adds a copy of the device, or replaces the one of its name. */
void heartbeat_set_device(Heartbeat *heartbeat, const Pb__Device *device);

/* Sends one heartbeat, and then waits until the next is due: after five seconds, or sooner if a
 * device has changed. For one thread. It logs when the cloud is lost and found. */
void heartbeat_send_and_wait(Heartbeat *heartbeat, Cloud *cloud, Deadline stop);
