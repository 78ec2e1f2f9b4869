/* Runs the script that reads a page. The same request sets the tap guard, since each request costs
 * more than the reading. Private to this folder. */
#pragma once

#include "driver/driver.h"

typedef struct {
    const char *key;  /* under which a page keeps the script */
    bool is_new_page; /* so it is known to lack the script */
    bool has_guard;
    Point guarded_point;
} WebReader;

/* As DeviceDriverOps.read_source. Fails with NOT_FOUND if the tab has closed. */
bool web_read_page(DeviceDriver *driver, Arena *arena, const Screen *last, PageSource *source,
                   GError **error);

/* These are members of DeviceDriverOps. */

void web_set_tap_guard(DeviceDriver *driver, Point point);
TapGuardResult web_remove_tap_guard(DeviceDriver *driver);
