/* One user of a phone at a time, among all the processes and users of this machine. A new Appium
 * session on a phone ends the one before it, and a task would then go on with another's taps. */
#pragma once

#include "device/device.h"

/* Waits up to settings->wait_seconds for the phone, and then has it until `arena` is freed or the
 * process ends. While `settings` is marked as reserved, device_open takes no lock of its own. Fails
 * with CANCELLED, or with an UNAVAILABLE that says who has the phone.
 *
 * A browser is not locked, and neither is a device cloud, since each session gets its own. */
bool device_reserve(Arena *arena, DeviceSettings *settings, Deadline stop, GError **error);
