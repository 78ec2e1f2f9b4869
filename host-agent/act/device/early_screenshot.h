/* A screenshot that is taken during the read that confirms a steady screen, so that the next step
 * need not wait for one. Private to this folder. */
#pragma once

#include "device/device.h"

typedef struct EarlyScreenshot EarlyScreenshot;

/* Starts one on a thread of its own. NULL if it would save no time on this device. */
EarlyScreenshot *early_screenshot_start(Device *device);

/* Waits for it, and frees it. */
void early_screenshot_free(EarlyScreenshot *screenshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EarlyScreenshot, early_screenshot_free)

/* Call once the screen that was read meanwhile is the device's. The next device_screenshot then
 * returns this one, unless there has been an action or another read. `screenshot` may be
 * NULL. */
void early_screenshot_keep(EarlyScreenshot *screenshot, Device *device);
