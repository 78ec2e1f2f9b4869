/* Android's on-screen keyboard, and the field that it types into. These are members of
 * DeviceDriverOps. Private to this folder. */
#pragma once

#include "driver/driver.h"

bool android_find_keyboard(DeviceDriver *driver, Rect *area);
bool android_hide_keyboard(DeviceDriver *driver, GError **error);
const char *android_focused_field(DeviceDriver *driver, Arena *arena, GError **error);
