/* Reading the screen, and waiting until it is steady. Private to this folder. */
#pragma once

#include "device/device.h"

/* Waits for the first screen of a session. */
bool settle_first_screen(Device *device, GError **error);

/* Reads the screen once, steady or not. */
bool settle_read_once(Device *device, Arena *step, GError **error);
