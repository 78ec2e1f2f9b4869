/* Opening and closing apps, and noticing when one is gone. */
#include "base/fault.h"
#include "base/text.h"
#include "device/session.h"
#include "screen/secret.h"

#include <string.h>

enum { LOG_LINES = 100, LONGEST_LOG_LINE = 500 };

/* What `mobile: queryAppState` answers on both platforms. */
enum { APP_NOT_RUNNING = 1, APP_IN_BACKGROUND = 3 };

static json_t *app_script(const Device *device, const char *script, const char *id)
{
    return appium_script(script, "[{ss}]", device->kind == SCREEN_IOS ? "bundleId" : "appId", id);
}

/* UiAutomator2 hands an id to the phone's shell unquoted. */
static bool send_to_app(Device *device, const char *script, const char *id, GError **error)
{
    if (!g_regex_match_simple("\\A\\w[\\w.-]*\\z", id, G_REGEX_RAW, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "an app is named by its package or bundle id, such as com.example.notes");
    return device_send(device, APPIUM_EXECUTE, app_script(device, script, id), error);
}

bool device_open_app(Device *device, const char *id, GError **error)
{
    return send_to_app(device, "mobile: activateApp", id, error);
}

bool device_close_app(Device *device, const char *id, GError **error)
{
    return send_to_app(device, "mobile: terminateApp", id, error);
}

bool device_open_url(Device *device, const char *url, GError **error)
{
    if (!g_uri_peek_scheme(url))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "a URL must start with a scheme such as https://");
    if (device->kind == SCREEN_WEB)
        return device_send(device, "/url", json_pack("{ss}", "url", url), error);
    /* A browser ends a host's name at one and a phone does not, so the host would be in doubt. */
    if (strchr(url, '\\'))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "a URL cannot hold a backslash");
    /* UiAutomator2 hands a URL to the phone's shell, and escapes only its ampersands. */
    g_autofree char *link = device->kind == SCREEN_ANDROID
                                ? g_uri_escape_string(url, ":/?#[]@!&*+,=%", true)
                                : g_strdup(url);
    return device_send(device, APPIUM_EXECUTE,
                       appium_script("mobile: deepLink", "[{ss}]", "url", link), error);
}

const char *device_app_incident(Device *device, Arena *arena, const Screen *screen)
{
    const char *id = screen->app;
    const json_t *state =
        appium_read(device->appium, arena, APPIUM_EXECUTE,
                    app_script(device, "mobile: queryAppState", screen->place), NULL);
    if (json_integer_value(state) == APP_NOT_RUNNING)
        return arena_printf(arena, "%s crashed or quit", id);
    /* A driver that cannot tell leaves what the screen shows: another app. */
    if (!json_is_integer(state) || json_integer_value(state) <= APP_IN_BACKGROUND)
        return arena_printf(arena, "%s left the foreground", id);
    return NULL;
}

/* UiAutomator2's server logs each command and the start of its reply. That would crowd out the
 * app's lines, and could hold part of a secret, which no mask finds. */
static bool is_drivers_own(const Device *device, const char *line)
{
    return device->kind == SCREEN_ANDROID &&
           g_regex_match_simple("\\A[-\\d:. ]*[VDIWEF][ /]appium *[:(]", line, G_REGEX_RAW, 0);
}

const char *device_log_tail(Device *device, Arena *arena)
{
    const char *const types[] = {
        [SCREEN_ANDROID] = "logcat", [SCREEN_IOS] = "syslog", [SCREEN_WEB] = "browser"};
    g_autoptr(Arena) scratch = arena_new();
    const json_t *entries = appium_read(device->appium, scratch, "/se/log",
                                        json_pack("{ss}", "type", types[device->kind]), NULL);
    GString *tail = arena_string(arena);
    for (size_t i = json_array_size(entries), kept = 0; i > 0 && kept < LOG_LINES; i--) {
        const char *line = json_doc_text(json_array_get(entries, i - 1), "message");
        if (!line || is_drivers_own(device, line))
            continue;
        line = secret_mask(scratch, device->settings.secrets, line);
        g_string_prepend_c(tail, '\n');
        g_string_prepend(tail, text_shorten(scratch, line, LONGEST_LOG_LINE, "…"));
        kept++;
    }
    return tail->len > 0 ? tail->str : NULL;
}
