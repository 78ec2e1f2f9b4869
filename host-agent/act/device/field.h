/* Getting text into the right field. Private to this folder. */
#pragma once

#include "device/device.h"

/* The element of `now` that `field` of `before` has become; NULL if it has gone. */
const ScreenElement *field_find(const Screen *before, const ScreenElement *field,
                                const Screen *now);

/* Gives the field the focus, makes sure that it has it, and replaces its text. */
bool field_fill(Device *device, Arena *step, const ScreenElement *field, const char *text,
                GError **error);
