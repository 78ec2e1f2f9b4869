/* The fields of a Device. Private to this folder. */
#pragma once

#include "device/device.h"
#include "device/messages.h"
#include "screen_diff/volatility.h"

struct Device {
    Arena *arena;
    DeviceSettings settings;
    Deadline stop;
    DeviceDriver *driver;
    Arena *driver_arena;   /* a KeptSession may take both */
    const char *start_app; /* what it was opened with, or NULL */

    /* The last read. */
    const Screen *screen; /* NULL only while the device is being opened */
    Arena *screen_arena;
    bool is_blocked;
    gint64 read_at;  /* when it ended, on g_get_monotonic_time's clock */
    guint32 read_ms; /* how long it took */

    /* The driver's count of actions when the screen last settled, and when it was last read. */
    guint settled_action_count;
    guint read_action_count;

    /* The action in progress. */
    guint start_action_count;      /* the driver's count before it */
    const Screen *approved_screen; /* the only one that it may begin on; may be NULL */
    gint64 approved_screen_time;

    Volatility *volatility;
    Messages messages;
    const ScreenSecret *secrets; /* the settings', and the forms in which fields have shown them */
};
