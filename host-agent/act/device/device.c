/* The life of a session. */
#include "base/fault.h"
#include "device/capabilities.h"
#include "device/session.h"

#include <string.h>

bool device_send(Device *device, const char *path, json_t *body, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return appium_act(device->appium, arena, path, body, error) != NULL;
}

/* Turns a fault in reaching the server or starting a session into one that says what to try. */
static void advise(GError **error, const GError *cause, bool has_capabilities)
{
    Fault code = FAULT_UNAVAILABLE;
    const char *advice = "check that the device is connected and its Appium driver is installed";
    bool is_silent = g_str_has_prefix(cause->message, APPIUM_NO_ANSWER);
    if (is_silent) {
        advice = "start it with `appium`, or give its address with --appium";
    } else if (fault_is(cause, FAULT_UNIMPLEMENTED)) {
        advice = "check the port and the base path (such as /wd/hub) in --appium";
    } else if (fault_is(cause, FAULT_INVALID_ARGUMENT) || !has_capabilities) {
        code = FAULT_INVALID_ARGUMENT;
        advice = has_capabilities
                     ? "mend the file that --capabilities names"
                     : "describe the device in a JSON file, and name it with --capabilities";
    }
    if (fault_is(cause, FAULT_CANCELLED) || fault_is(cause, FAULT_PERMISSION_DENIED))
        g_propagate_error(error, g_error_copy(cause));
    else
        g_set_error(error, fault_quark(), code, "%s%s; %s",
                    is_silent ? "" : "Appium refused: ", cause->message, advice);
}

const char *device_server_version(Arena *arena, const char *url, Deadline stop, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const json_t *status = appium_status(appium_new(arena, url, NULL, stop), arena, &cause);
    if (!status) {
        advise(error, cause, true);
        return NULL;
    }
    const char *version = json_doc_text(json_object_get(status, "build"), "version");
    return version ? version : "of an unknown version";
}

/* Between Android and iOS, the first page source has the last word. */
ScreenKind device_guess_kind(const json_t *capabilities)
{
    if (capabilities_ask_for_browser(capabilities))
        return SCREEN_WEB;
    return capabilities_say(capabilities, "platformName", "iOS") ? SCREEN_IOS : SCREEN_ANDROID;
}

bool device_may_visit(const DeviceSettings *settings, const char *url)
{
    const char *scheme = g_uri_peek_scheme(url);
    return device_guess_kind(settings->capabilities) != SCREEN_WEB ||
           g_strcmp0(scheme, "http") == 0 || g_strcmp0(scheme, "https") == 0;
}

const DeviceSettings *device_settings(const Device *device)
{
    return &device->settings;
}

static bool open_start(Device *device, const char *app, GError **error)
{
    g_autoptr(GError) cause = NULL;
    bool is_url = device->kind == SCREEN_WEB || strchr(app, ':');
    if (is_url ? device_open_url(device, app, &cause) : device_open_app(device, app, &cause))
        return true;
    bool keeps_code = fault_is(cause, FAULT_CANCELLED) || fault_is(cause, FAULT_INVALID_ARGUMENT);
    return FAULT(error, keeps_code ? cause->code : FAULT_UNAVAILABLE, "cannot open --app: %s",
                 cause->message);
}

Device *device_open(const DeviceSettings *settings, const char *app, Deadline stop, GError **error)
{
    g_autoptr(Device) device = g_new0(Device, 1);
    device->arena = arena_new();
    device->settings = *settings;
    device->stop = stop;
    device->tabs =
        arena_adopt(device->arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    (GDestroyNotify)g_hash_table_unref);
    device->appium = appium_new(device->arena, settings->url, settings->secrets, stop);

    g_autoptr(GError) cause = NULL;
    const json_t *request =
        capabilities_request(device->arena, settings->capabilities, settings->idle_seconds);
    if (!appium_open(device->appium, device->arena, request, &cause)) {
        advise(error, cause, settings->capabilities != NULL);
        return NULL;
    }
    device->kind = device_guess_kind(settings->capabilities);
    device_follow_tab(device, false); /* notes those that are open */
    if ((app && !open_start(device, app, error)) || !device_first_look(device, error))
        return NULL;
    return g_steal_pointer(&device);
}

void device_close(Device *device)
{
    appium_close(device->appium);
    arena_free(device->screen_arena);
    arena_free(device->arena);
    g_free(device);
}
