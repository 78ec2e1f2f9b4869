/* Putting a site and its browser into a known state. All but a restart use the DevTools protocol,
 * and so need Chromium. Private to this folder. */
#pragma once

#include "base/json_doc.h"
#include "driver/driver.h"

/* Sends a command of the DevTools protocol. Takes over the reference to `parameters`. */
const json_t *web_send_to_devtools(DeviceDriver *driver, Arena *arena, const char *command,
                                   json_t *parameters, GError **error);

/* These are members of DeviceDriverOps. */

bool web_restart_app(DeviceDriver *driver, const char *url, GError **error);
bool web_clear_app(DeviceDriver *driver, const char *url, GError **error);
bool web_set_permission(DeviceDriver *driver, const char *url, const char *permission, bool allow,
                        GError **error);
bool web_set_location(DeviceDriver *driver, Location location, GError **error);
