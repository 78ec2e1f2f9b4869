/* The driver for Android, through UiAutomator2. Private to this folder. */
#pragma once

#include "driver/driver.h"

extern const DeviceDriverOps android_driver_ops;
