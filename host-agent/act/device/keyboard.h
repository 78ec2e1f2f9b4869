/* Keeping touches off the on-screen keyboard. Private to this folder. */
#pragma once

#include "device/device.h"

/* A keyboard whose rectangle is unknown is assumed to cover everything below this. */
enum { KEYBOARD_TOP_PERCENT = 40 };

/* Whether the keyboard may cover `element` at height `y`. */
bool keyboard_covers(Device *device, const ScreenElement *element, int y);

/* Whether the keyboard is open, and can be hidden with no other effect. */
bool keyboard_can_be_hidden(Device *device);

/* Hides the keyboard. The layout may shift, so `*element`, unless it is NULL, is found again. */
bool keyboard_move_away(Device *device, Arena *step, const ScreenElement **element, GError **error);
