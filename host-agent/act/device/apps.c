/* Opening and closing apps, and noticing when one is gone. */
#include "base/fault.h"
#include "device/state.h"

#define CRASHED "%s crashed or quit"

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

static bool is_permission_prompt(const Device *device, const Screen *screen)
{
    const DeviceDriverOps *ops = device->driver->ops;
    return ops->is_permission_prompt && screen->place && ops->is_permission_prompt(screen->place);
}

/* A prompt is meant to close, but the app that asked may crash on the answer. */
static const char *incident_after_prompt(Device *device, Arena *arena)
{
    const char *app = device_task_app(device);
    if (!app || g_strcmp0(app, device->screen->place) == 0)
        return NULL;
    if (device->driver->ops->app_state(device->driver, app) != APP_STOPPED)
        return NULL;
    return arena_printf(arena, CRASHED, app);
}

const char *device_app_incident(Device *device, Arena *arena, const Screen *screen)
{
    if (!device->driver->ops->app_state)
        return NULL;
    if (is_permission_prompt(device, screen))
        return incident_after_prompt(device, arena);
    AppState state = device->driver->ops->app_state(device->driver, screen->place);
    if (state == APP_STOPPED)
        return arena_printf(arena, CRASHED, screen->app);
    if (state == APP_IN_FOREGROUND || is_permission_prompt(device, device->screen))
        return NULL;
    /* Also when the state is unknown, since the caller has seen another app on the screen. */
    return arena_printf(arena, "%s left the foreground", screen->app);
}
