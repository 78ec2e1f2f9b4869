/* Opening and closing apps, and noticing when one is gone. */
#include "base/fault.h"
#include "base/text.h"
#include "device/state.h"
#include "screen/secret.h"

enum { LOG_LINES = 100, LONGEST_LOG_LINE = 500 };

bool device_open_app(Device *device, const char *id, GError **error)
{
    if (!device->driver->ops->open_app)
        return FAULT(error, FAULT_UNIMPLEMENTED, "this device has no apps");
    return device->driver->ops->open_app(device->driver, id, error);
}

bool device_close_app(Device *device, const char *id, GError **error)
{
    if (!device->driver->ops->close_app)
        return FAULT(error, FAULT_UNIMPLEMENTED, "this device has no apps");
    return device->driver->ops->close_app(device->driver, id, error);
}

bool device_open_url(Device *device, const char *url, GError **error)
{
    if (!g_uri_peek_scheme(url))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a URL must start with a scheme such as https://");
    return device->driver->ops->open_url(device->driver, url, error);
}

const char *device_app_incident(Device *device, Arena *arena, const Screen *screen)
{
    if (!device->driver->ops->app_state)
        return NULL;
    AppState state = device->driver->ops->app_state(device->driver, screen->place);
    if (state == APP_IN_FOREGROUND)
        return NULL;
    if (state == APP_STOPPED)
        return arena_printf(arena, "%s crashed or quit", screen->app);
    /* Also when the state is unknown, since the caller has seen another app on the screen. */
    return arena_printf(arena, "%s left the foreground", screen->app);
}

const char *device_log_tail(Device *device, Arena *arena)
{
    g_autoptr(Arena) scratch = arena_new();
    const GPtrArray *lines = device->driver->ops->read_log(device->driver, scratch);
    if (lines->len == 0)
        return NULL;
    GString *tail = arena_string(arena);
    for (guint i = lines->len - MIN(lines->len, LOG_LINES); i < lines->len; i++) {
        const char *line = secret_mask(scratch, device->secrets, lines->pdata[i]);
        g_string_append_printf(tail, "%s\n", text_shorten(scratch, line, LONGEST_LOG_LINE, "…"));
    }
    return tail->str;
}
