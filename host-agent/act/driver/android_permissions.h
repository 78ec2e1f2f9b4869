/* Android's runtime permissions. Private to this folder. */
#pragma once

#include "driver/driver.h"

/* A member of DeviceDriverOps. */
bool android_set_permission(DeviceDriver *driver, const char *app, const char *permission,
                            bool allow, GError **error);
