/* Returning a browser to the state of a new session. Private to this folder. */
#pragma once

#include "driver/driver.h"

/* DeviceDriverOps.reset_browser. */
bool web_reset_browser(DeviceDriver *driver);
