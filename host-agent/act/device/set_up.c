/* Putting an app and its device into a known state. */
#include "base/fault.h"
#include "device/state.h"
#include "driver/capabilities.h"

#include <string.h>

static bool refuse(const char *what, GError **error)
{
    return FAULT(error, FAULT_UNIMPLEMENTED, "this device cannot %s", what);
}

const char *device_task_app(const Device *device)
{
    const char *app = device->start_app;
    if (device->screen->kind == SCREEN_WEB)
        return app;
    if (app && !strchr(app, ':'))
        return app;
    const char *capability = device->screen->kind == SCREEN_IOS ? "bundleId" : "appPackage";
    return capabilities_text(device->settings.capabilities, capability);
}

bool device_restart_app(Device *device, const char *app, GError **error)
{
    if (!device->driver->ops->restart_app)
        return refuse("restart an app", error);
    return device->driver->ops->restart_app(device->driver, app, error);
}

bool device_clear_app(Device *device, const char *app, GError **error)
{
    if (!device->driver->ops->clear_app)
        return refuse("erase an app's data", error);
    return device->driver->ops->clear_app(device->driver, app, error);
}

bool device_set_permission(Device *device, const char *app, const char *permission, bool allow,
                           GError **error)
{
    if (!device->driver->ops->set_permission)
        return refuse("set a permission", error);
    return device->driver->ops->set_permission(device->driver, app, permission, allow, error);
}

bool device_set_location(Device *device, Location location, GError **error)
{
    if (!device->driver->ops->set_location)
        return refuse("set its location", error);
    return device->driver->ops->set_location(device->driver, location, error);
}

bool device_set_orientation(Device *device, bool is_landscape, GError **error)
{
    if (!device->driver->ops->set_orientation)
        return refuse("turn its screen", error);
    return device->driver->ops->set_orientation(device->driver, is_landscape, error);
}
