/* Where taps, swipes and drags go. Private to this folder. */
#pragma once

#include "device/device.h"

/* Makes sure that a touch reaches `*element`: hides the keyboard, or waits for a cover to go. If
 * that takes a new screen, `*element` is found again in it. */
bool touch_uncover(Device *device, Arena *step, const ScreenElement **element, GError **error);
