/* The fields of a Device. Private to this folder. */
#pragma once

#include "device/device.h"

struct Device {
    Arena *arena;
    DeviceSettings settings;
    Deadline stop;
    DeviceDriver *driver;

    /* The last read. */
    const Screen *screen; /* NULL only while the device is being opened */
    Arena *screen_arena;
    bool is_blocked;
    gint64 read_at;  /* when it ended, on g_get_monotonic_time's clock */
    guint32 read_ms; /* how long it took */

    guint settled_action_count; /* the driver's count of actions when the screen last settled */
};
