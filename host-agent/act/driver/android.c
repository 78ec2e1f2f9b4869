#include "driver/android.h"

#include "base/fault.h"
#include "driver/android_keyboard.h"
#include "driver/android_permissions.h"
#include "driver/native.h"
#include "driver/webdriver.h"

#include <string.h>

#define APP_ID_KEY "appId"

static const struct {
    const char *name;
    int keycode;
} keys[] = {
    {"enter", 66}, {"tab", 61}, {"escape", 111}, {"backspace", 67}, {"back", 4},
    {"home", 3},   {"up", 19},  {"down", 20},    {"left", 21},      {"right", 22},
};

/* UiAutomator2's server logs each command and the start of its reply. Those lines would crowd out
 * the app's, and could hold part of a secret, which masking does not find. */
static bool is_server_log_line(const char *line)
{
    return g_regex_match_simple("\\A[-\\d:. ]*[VDIWEF][ /]appium *[:(]", line, G_REGEX_RAW, 0);
}

static GPtrArray *read_log(DeviceDriver *driver, Arena *arena)
{
    const GPtrArray *all = webdriver_read_log(driver, arena, "logcat");
    GPtrArray *kept = arena_list(arena);
    for (guint i = 0; i < all->len; i++) {
        if (!is_server_log_line(all->pdata[i]))
            g_ptr_array_add(kept, all->pdata[i]);
    }
    return kept;
}

/* AndroidRuntime reports an uncaught exception, and DEBUG a crash in native code. */
static LogLineKind classify_log_line(const char *line)
{
    if (!strstr(line, "AndroidRuntime") && !strstr(line, "DEBUG"))
        return LOG_ORDINARY;
    if (!g_regex_match_simple("\\A[-\\d:. ]*[EF][ /](AndroidRuntime|DEBUG) *[:(]", line,
                              G_REGEX_RAW, 0))
        return LOG_ORDINARY;
    const bool is_start = strstr(line, "FATAL EXCEPTION") || strstr(line, "*** *** ***");
    return is_start ? LOG_CRASH_START : LOG_CRASH_DETAIL;
}

static bool press_key(DeviceDriver *driver, const char *key, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!g_str_equal(key, keys[i].name))
            continue;
        json_t *script = appium_script("mobile: pressKey", "[{si}]", "keycode", keys[i].keycode);
        return webdriver_send(driver, APPIUM_EXECUTE, script, error);
    }
    return webdriver_refuse_key(key, error);
}

static bool replace_text(DeviceDriver *driver, const char *handle, const char *text, GError **error)
{
    /* UiAutomator2 reads a backslash and an n at the end of a value as the Enter key. */
    if (!g_str_has_suffix(text, "\\n"))
        return native_replace_text(driver, handle, text, error);
    if (!native_clear_element(driver, handle, error))
        return false;
    return webdriver_send(driver, APPIUM_EXECUTE,
                          appium_script("mobile: type", "[{ss}]", "text", text), error);
}

/* UiAutomator2 sets the progress of a SeekBar or a RatingBar that is sent a number. */
static bool set_value(DeviceDriver *driver, const ScreenElement *control, const char *value,
                      SetValueResult *result, GError **error)
{
    if (control->role != ROLE_SLIDER ||
        !g_regex_match_simple("\\A-?[0-9]*\\.?[0-9]+\\z", value, 0, 0))
        return true;
    return native_send_to_control(
        driver, "xpath", "//*[contains(@class, 'SeekBar') or contains(@class, 'RatingBar')]",
        control->touch, value, result, error);
}

static const char *push_file(DeviceDriver *driver, const char *app G_GNUC_UNUSED,
                             const FileContent *file, GError **error)
{
    /* UiAutomator2 passes the path to the phone's shell, to have the file indexed. */
    if (!g_regex_match_simple("\\A\\w[\\w.-]*\\z", file->name, 0, 0))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "on Android, a file's own name may have only letters, digits, `.`, `_` "
                          "and `-`; rename the file");
    g_autofree char *path = g_strconcat("/sdcard/Download/", file->name, NULL);
    return native_push_file(driver, path, file, error) ? "Downloads" : NULL;
}

static bool open_url(DeviceDriver *driver, const char *url, GError **error)
{
    if (!native_check_url(url, error))
        return false;
    /* UiAutomator2 passes a URL to the phone's shell, and escapes only its ampersands. */
    g_autofree char *escaped = g_uri_escape_string(url, ":/?#[]@!&*+,=%", true);
    return native_open_deep_link(driver, escaped, error);
}

static bool open_app(DeviceDriver *driver, const char *id, GError **error)
{
    return native_send_to_app(driver, "mobile: activateApp", APP_ID_KEY, id, error);
}

static bool close_app(DeviceDriver *driver, const char *id, GError **error)
{
    return native_send_to_app(driver, "mobile: terminateApp", APP_ID_KEY, id, error);
}

static AppState app_state(DeviceDriver *driver, const char *id)
{
    return native_app_state(driver, APP_ID_KEY, id);
}

/* Before Android 10, the package installer asked. */
static bool is_permission_prompt(const char *id)
{
    return g_str_has_suffix(id, ".permissioncontroller") ||
           g_str_has_suffix(id, ".android.packageinstaller");
}

static bool clear_app(DeviceDriver *driver, const char *id, GError **error)
{
    if (!native_send_to_app(driver, "mobile: clearApp", APP_ID_KEY, id, error))
        return false;
    return open_app(driver, id, error);
}

static bool set_location(DeviceDriver *driver, Location location, GError **error)
{
    json_t *script = appium_script("mobile: setGeolocation", "[{sf sf}]", "latitude",
                                   location.latitude, "longitude", location.longitude);
    return webdriver_send(driver, APPIUM_EXECUTE, script, error);
}

/* There is no `fill_dialog`: UiAutomator2 has no command to set an alert's text. */
const DeviceDriverOps android_driver_ops = {
    .open = webdriver_open,
    .close = webdriver_close,
    .action_count = webdriver_action_count,
    .session_capabilities = webdriver_session_capabilities,
    .read_source = native_read_source,
    .screenshot = webdriver_screenshot,
    .read_log = read_log,
    .classify_log_line = classify_log_line,
    .touch = native_touch,
    .press_key = press_key,
    .find_keyboard = android_find_keyboard,
    .hide_keyboard = android_hide_keyboard,
    .focused_element = android_focused_field,
    .element_rect = native_element_rect,
    .replace_text = replace_text,
    .set_value = set_value,
    .push_file = push_file,
    .dialog_text = webdriver_dialog_text,
    .open_url = open_url,
    .open_app = open_app,
    .close_app = close_app,
    .app_state = app_state,
    .is_permission_prompt = is_permission_prompt,
    .restart_app = native_restart_app,
    .clear_app = clear_app,
    .set_permission = android_set_permission,
    .set_location = set_location,
    .set_orientation = native_set_orientation,
};
