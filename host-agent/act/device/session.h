/* What the files of this folder share. Private to it. */
#pragma once

#include "device/appium.h"
#include "device/device.h"

struct Device {
    Arena *arena;
    DeviceSettings settings;
    Deadline stop;
    Appium *appium;
    ScreenKind kind;

    const Screen *screen; /* NULL only while the device is being opened */
    Arena *screen_arena;
    bool blocked;
    gint64 looked_at;   /* when that read ended, on g_get_monotonic_time's clock */
    guint32 look_ms;    /* how long it took */
    GHashTable *tabs;   /* the handles of the browser's tabs that have been seen */
    guint actions_seen; /* appium_action_count when the screen was read */
};

/* Sends an action whose reply holds nothing of interest. Takes over the reference to `body`. */
bool device_send(Device *device, const char *path, json_t *body, GError **error);

/* The path of the element that has the focus, which may take a moment to get it. */
const char *device_focused_path(Device *device, Arena *arena, GError **error);

/* Presses and releases each character of `text` in turn. */
bool device_send_keys(Device *device, const char *text, GError **error);

/* Reads the first screen. */
bool device_first_look(Device *device, GError **error);

/* Reads the screen once, steady or not. */
bool device_glance(Device *device, Arena *step, GError **error);

/* In a browser, moves to a tab that has opened since the last call, or with `from_closed` to any.
 * Returns whether it moved. */
bool device_follow_tab(Device *device, bool from_closed);
