/* The driver for a browser. Private to this folder. */
#pragma once

#include "driver/driver.h"

extern const DeviceDriverOps web_driver_ops;
