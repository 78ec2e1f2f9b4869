/* Makes the driver for a device behind an Appium server: Android, iOS or a browser. */
#pragma once

#include "base/deadline.h"
#include "driver/driver.h"

typedef struct {
    const char *url;
    const json_t *capabilities; /* may be NULL */
    const ScreenSecret *secrets;
    gint64 idle_seconds;  /* the longest gap between commands */
    gint64 wait_seconds;  /* how long to queue for a device cloud's device */
    gint64 focus_wait_ms; /* how long a field may take to get the focus */
    Deadline stop;        /* cancels any command */
} AppiumSettings;

/* Chooses the platform by the capabilities, and sends nothing yet. Borrows what the settings point
 * to, and lives as long as `arena`. */
DeviceDriver *appium_driver_new(Arena *arena, const AppiumSettings *settings);

/* Replaces the settings' `stop`. */
void appium_driver_set_stop(DeviceDriver *driver, Deadline stop);

/* Changes the platform to that of a page source, which the capabilities may not have named. */
void appium_driver_set_platform(DeviceDriver *driver, ScreenKind kind);

/* The platform that the capabilities ask for. They may be NULL. */
ScreenKind appium_driver_platform(const json_t *capabilities);

/* Whether opening `url` stays within what the platform's apps or sites can do. In a browser, file:
 * and javascript: reach beyond the web. */
bool appium_driver_is_safe_url(const json_t *capabilities, const char *url);

/* Asks the server for its version, with no session. */
const char *appium_driver_server_version(Arena *arena, const char *url, Deadline stop,
                                         GError **error);
