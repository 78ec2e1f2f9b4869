/* The driver for iOS, through XCUITest. Private to this folder. */
#pragma once

#include "driver/driver.h"

extern const DeviceDriverOps ios_driver_ops;
