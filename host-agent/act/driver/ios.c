#include "driver/ios.h"

#include "base/fault.h"
#include "driver/native.h"
#include "driver/webdriver.h"

#include <string.h>

#define APP_ID_KEY "bundleId"

/* Once the app that a session names has died, WebDriverAgent refuses most commands until it is told
 * to terminate that app. It has no error code for this, and only its message names the app. Returns
 * whether `cause` was such a refusal, and is now cleared. */
static bool forget_dead_app(DeviceDriver *driver, const GError *cause)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("bundle id '([\\w.-]+)' is not running", cause->message, 0, 0);
    const char *id = parts[0] ? parts[1] : NULL;
    if (!id || native_app_state(driver, APP_ID_KEY, id) != APP_STOPPED)
        return false;
    g_autoptr(Arena) arena = arena_new();
    json_t *script = appium_script("mobile: terminateApp", "[{ss}]", APP_ID_KEY, id);
    return webdriver_read(driver, arena, APPIUM_EXECUTE, script, NULL) != NULL;
}

static bool read_source(DeviceDriver *driver, Arena *arena, const Screen *last, PageSource *source,
                        GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (native_read_source(driver, arena, last, source, &cause))
        return true;
    if (!forget_dead_app(driver, cause))
        return fault_pass(error, &cause);
    return native_read_source(driver, arena, last, source, error);
}

/* Older versions of WebDriverAgent leave the bundle id out of the source. */
static const char *foreground_app(DeviceDriver *driver, Arena *arena)
{
    json_t *script = appium_script("mobile: activeAppInfo", "[]");
    return json_doc_text(webdriver_read(driver, arena, APPIUM_EXECUTE, script, NULL), "bundleId");
}

static GPtrArray *read_log(DeviceDriver *driver, Arena *arena)
{
    return webdriver_read_log(driver, arena, "syslog");
}

/* Objective-C's words for a crash, and Swift's. */
static LogLineKind classify_log_line(const char *line)
{
    const bool is_crash =
        strstr(line, "Terminating app due to uncaught exception") || strstr(line, "Fatal error: ");
    return is_crash ? LOG_CRASH_START : LOG_ORDINARY;
}

static const char *focused_element(DeviceDriver *driver, Arena *arena, GError **error)
{
    return native_await_focus(driver, arena, native_active_element, error);
}

static bool press_enter(DeviceDriver *driver, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *handle = focused_element(driver, arena, error);
    if (!handle)
        return false;
    return native_send_text(driver, handle, "\n", error);
}

static bool press_key(DeviceDriver *driver, const char *key, GError **error)
{
    if (g_str_equal(key, "enter"))
        return press_enter(driver, error);
    if (g_str_equal(key, "home"))
        return webdriver_send(driver, APPIUM_EXECUTE,
                              appium_script("mobile: pressButton", "[{ss}]", "name", key), error);
    return webdriver_refuse_key(key, error);
}

/* An iPhone's keyboard has no key that only closes it. XCUITest presses "done", or fails. */
static bool hide_keyboard(DeviceDriver *driver, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (webdriver_hide_keyboard(driver, &cause))
        return true;
    if (!fault_is(cause, FAULT_UNAVAILABLE))
        return fault_pass(error, &cause);
    return FAULT(error, cause->code, "%s (instead, scroll, tap outside the field or press enter)",
                 cause->message);
}

/* WebDriverAgent turns a wheel to a text, and moves a slider to a fraction of its track. */
static bool set_value(DeviceDriver *driver, const ScreenElement *control, const char *value,
                      SetValueResult *result, GError **error)
{
    if (control->role == ROLE_PICKER)
        return native_send_to_control(driver, "class name", "XCUIElementTypePickerWheel",
                                      control->touch, value, result, error);
    const ValueRange *range = control->range;
    if (control->role != ROLE_SLIDER || control->input == INPUT_STEPPER || !range)
        return true;
    char fraction[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(fraction, sizeof fraction, "%.4f",
                    (g_ascii_strtod(value, NULL) - range->min) / (range->max - range->min));
    return native_send_to_control(driver, "class name", "XCUIElementTypeSlider", control->touch,
                                  fraction, result, error);
}

/* Only an app that shares its documents (UIFileSharingEnabled) can be given a file. */
static const char *push_file(DeviceDriver *driver, const char *app, const FileContent *file,
                             GError **error)
{
    if (!app)
        return FAULT_NULL(error, FAULT_ABORTED, "the app in the foreground is unknown");
    g_autofree char *path = g_strdup_printf("@%s:documents/%s", app, file->name);
    return native_push_file(driver, path, file, error) ? "this app's folder of On My iPhone" : NULL;
}

static GPtrArray *dialog_labels(DeviceDriver *driver, Arena *arena, GError **error)
{
    json_t *script = appium_script("mobile: alert", "[{ss}]", "action", "getButtons");
    const json_t *found = webdriver_read(driver, arena, APPIUM_EXECUTE, script, error);
    if (!found)
        return NULL;
    GPtrArray *labels = arena_list(arena);
    for (size_t i = 0; i < json_array_size(found); i++) {
        const char *label = json_string_value(json_array_get(found, i));
        /* With an empty label, the driver would press the last button. */
        if (label && *label)
            g_ptr_array_add(labels, (char *)label);
    }
    return labels;
}

/* With a label, "accept" and "dismiss" both press that button. */
static bool press_dialog_button(DeviceDriver *driver, const char *label, GError **error)
{
    json_t *script =
        appium_script("mobile: alert", "[{ss ss}]", "action", "accept", "buttonLabel", label);
    return webdriver_send(driver, APPIUM_EXECUTE, script, error);
}

static bool open_url(DeviceDriver *driver, const char *url, GError **error)
{
    if (!native_check_url(url, error))
        return false;
    return native_open_deep_link(driver, url, error);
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

/* XCUITest can do this and the next on a simulator only. On a real iPhone it says so. */
static bool clear_app(DeviceDriver *driver, const char *id, GError **error)
{
    if (!native_send_to_app(driver, "mobile: clearApp", APP_ID_KEY, id, error))
        return false;
    return open_app(driver, id, error);
}

static bool set_permission(DeviceDriver *driver, const char *id, const char *permission, bool allow,
                           GError **error)
{
    if (!native_check_app_id(id, error))
        return false;
    json_t *script = appium_script("mobile: setPermission", "[{ss s{ss}}]", APP_ID_KEY, id,
                                   "access", permission, allow ? "yes" : "no");
    return webdriver_send(driver, APPIUM_EXECUTE, script, error);
}

static bool set_location(DeviceDriver *driver, Location location, GError **error)
{
    json_t *script = appium_script("mobile: setSimulatedLocation", "[{sf sf}]", "latitude",
                                   location.latitude, "longitude", location.longitude);
    return webdriver_send(driver, APPIUM_EXECUTE, script, error);
}

const DeviceDriverOps ios_driver_ops = {
    .open = webdriver_open,
    .close = webdriver_close,
    .action_count = webdriver_action_count,
    .session_capabilities = webdriver_session_capabilities,
    .read_source = read_source,
    .foreground_app = foreground_app,
    .screenshot = webdriver_screenshot,
    .read_log = read_log,
    .classify_log_line = classify_log_line,
    .touch = native_touch,
    .press_key = press_key,
    .hide_keyboard = hide_keyboard,
    .hiding_keyboard_may_submit = true,
    .focused_element = focused_element,
    .element_rect = native_element_rect,
    .replace_text = native_replace_text,
    .set_value = set_value,
    .push_file = push_file,
    .dialog_text = webdriver_dialog_text,
    .fill_dialog = webdriver_fill_dialog,
    .dialog_labels = dialog_labels,
    .press_dialog_button = press_dialog_button,
    .open_url = open_url,
    .open_app = open_app,
    .close_app = close_app,
    .app_state = app_state,
    .restart_app = native_restart_app,
    .clear_app = clear_app,
    .set_permission = set_permission,
    .set_location = set_location,
    .set_orientation = native_set_orientation,
};
