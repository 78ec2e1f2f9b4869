/* A person sees the tab that a link opens, and WebDriver stays on the old one. */
#include "device/session.h"

bool device_follow_tab(Device *device, bool from_closed)
{
    if (device->kind != SCREEN_WEB)
        return false;
    g_autoptr(Arena) arena = arena_new();
    const json_t *handles = appium_read(device->appium, arena, "/window/handles", NULL, NULL);
    bool is_first_call = g_hash_table_size(device->tabs) == 0;
    const char *next = NULL;
    for (size_t i = 0; i < json_array_size(handles); i++) {
        const char *handle = json_string_value(json_array_get(handles, i));
        if (handle &&
            ((g_hash_table_add(device->tabs, g_strdup(handle)) && !is_first_call) || from_closed))
            next = handle;
    }
    return next &&
           appium_read(device->appium, arena, "/window", json_pack("{ss}", "handle", next), NULL);
}
