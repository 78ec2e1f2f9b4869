/* Opening and closing a device. */
#include "base/fault.h"
#include "device/kept_session.h"
#include "device/lock.h"
#include "device/settle.h"
#include "device/state.h"
#include "driver/appium_driver.h"

#include <string.h>

const char *device_server_version(Arena *arena, const char *url, Deadline stop, GError **error)
{
    return appium_driver_server_version(arena, url, stop, error);
}

ScreenKind device_guess_kind(const json_t *capabilities)
{
    return appium_driver_platform(capabilities);
}

bool device_may_visit(const DeviceSettings *settings, const char *url)
{
    return appium_driver_is_safe_url(settings->capabilities, url);
}

const DeviceSettings *device_settings(const Device *device)
{
    return &device->settings;
}

static DeviceDriver *choose_driver(Arena *arena, const DeviceSettings *settings, Deadline stop)
{
    if (settings->driver)
        return settings->driver;
    const AppiumSettings appium = {
        .url = settings->url,
        .capabilities = settings->capabilities,
        .secrets = settings->secrets,
        .idle_seconds = settings->idle_seconds,
        .wait_seconds = settings->wait_seconds,
        .focus_wait_ms = settings->settle_ms,
        .stop = stop,
    };
    return appium_driver_new(arena, &appium);
}

static bool open_session(Device *device, GError **error)
{
    KeptSession *kept = device->settings.kept_session;
    if (kept && kept_session_take(kept, device))
        return true;
    device->driver_arena = arena_new();
    device->driver = choose_driver(device->driver_arena, &device->settings, device->stop);
    return device->driver->ops->open(device->driver, error);
}

static bool open_app_or_url(Device *device, const char *app, GError **error)
{
    bool has_apps = device->driver->ops->open_app != NULL;
    if (has_apps && !strchr(app, ':'))
        return device_open_app(device, app, error);
    return device_open_url(device, app, error);
}

static bool open_start_app(Device *device, const char *app, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (open_app_or_url(device, app, &cause))
        return true;
    if (!fault_is(cause, FAULT_CANCELLED) && !fault_is(cause, FAULT_INVALID_ARGUMENT))
        cause->code = FAULT_UNAVAILABLE;
    g_prefix_error(&cause, "cannot open --app: ");
    return fault_pass(error, &cause);
}

Device *device_open(const DeviceSettings *settings, const char *app, Deadline stop, GError **error)
{
    g_autoptr(Device) device = g_new0(Device, 1);
    device->arena = arena_new();
    device->settings = *settings;
    device->stop = stop;
    device->start_app = arena_strdup(device->arena, app);
    device->secrets = settings->secrets;
    device->volatility = volatility_new(settings->settle_ms);

    if (!device_reserve(device->arena, &device->settings, stop, error))
        return NULL;
    if (!open_session(device, error))
        return NULL;
    if (app && !open_start_app(device, app, error))
        return NULL;
    if (!settle_first_screen(device, error))
        return NULL;
    return g_steal_pointer(&device);
}

void device_close(Device *device)
{
    if (device->settings.kept_session)
        kept_session_put(device->settings.kept_session, device);
    if (device->driver)
        device->driver->ops->close(device->driver);
    arena_free(device->driver_arena);
    volatility_free(device->volatility);
    messages_clear(&device->messages);
    arena_free(device->screen_arena);
    arena_free(device->arena);
    g_free(device);
}
