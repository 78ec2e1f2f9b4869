/* The settings of Appium's Android and iOS drivers, for an agent that waits for a steady screen by
 * itself. Private to this folder. */
#pragma once

#include "base/json_doc.h"

/* Adds each setting that `capabilities` leaves unset, as "appium:settings[NAME]". */
void driver_settings_add_defaults(json_t *capabilities);
