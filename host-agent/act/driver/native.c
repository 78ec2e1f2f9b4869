#include "driver/native.h"

#include "base/fault.h"
#include "base/retry.h"
#include "driver/webdriver.h"
#include "screen/rect.h"

#include <string.h>

/* What `mobile: queryAppState` answers. */
enum { QUERY_NOT_RUNNING = 1, QUERY_IN_FOREGROUND = 4 };

bool native_read_source(DeviceDriver *driver, Arena *arena, const Screen *last, PageSource *source,
                        GError **error)
{
    return webdriver_read_source(driver, arena, "/source", NULL, last, source, error);
}

/* UiAutomator2 passes an id to the phone's shell unquoted. */
bool native_check_app_id(const char *id, GError **error)
{
    if (!g_regex_match_simple("\\A\\w[\\w.-]*\\z", id, G_REGEX_RAW, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "an app is named by its package or bundle id, such as com.example.notes");
    return true;
}

bool native_send_to_app(DeviceDriver *driver, const char *script, const char *id_key,
                        const char *id, GError **error)
{
    if (!native_check_app_id(id, error))
        return false;
    return webdriver_send(driver, APPIUM_EXECUTE, appium_script(script, "[{ss}]", id_key, id),
                          error);
}

AppState native_app_state(DeviceDriver *driver, const char *id_key, const char *id)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *query = appium_script("mobile: queryAppState", "[{ss}]", id_key, id);
    const json_t *state = webdriver_read(driver, arena, APPIUM_EXECUTE, query, NULL);
    if (!json_is_integer(state))
        return APP_STATE_UNKNOWN;
    if (json_integer_value(state) == QUERY_NOT_RUNNING)
        return APP_STOPPED;
    if (json_integer_value(state) < QUERY_IN_FOREGROUND)
        return APP_IN_BACKGROUND;
    return APP_IN_FOREGROUND;
}

/* A browser ends a host name at a backslash, and a phone does not. */
bool native_check_url(const char *url, GError **error)
{
    if (strchr(url, '\\'))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "a URL cannot hold a backslash");
    return true;
}

bool native_open_deep_link(DeviceDriver *driver, const char *url, GError **error)
{
    return webdriver_send(driver, APPIUM_EXECUTE,
                          appium_script("mobile: deepLink", "[{ss}]", "url", url), error);
}

const char *native_active_element(DeviceDriver *driver, Arena *arena, GError **error)
{
    const json_t *reference = webdriver_read(driver, arena, "/element/active", NULL, error);
    return webdriver_element_path(arena, reference);
}

const char *native_await_focus(DeviceDriver *driver, Arena *arena, FocusFinder *find,
                               GError **error)
{
    const WebDriver *session = webdriver_of(driver);
    Retry retry = {.first_ms = 50, .longest_ms = 400};
    Deadline deadline = deadline_within(session->stop, session->focus_wait_ms);
    for (;;) {
        g_autoptr(GError) cause = NULL;
        const char *handle = find(driver, arena, &cause);
        if (handle)
            return handle;
        if (cause && !fault_is(cause, FAULT_NOT_FOUND))
            return FAULT_NULL(error, cause->code, "%s", cause->message);
        if (!retry_wait(&retry, deadline, RETRY_BY_POLICY))
            return FAULT_NULL(error, FAULT_ABORTED, "no field has the focus");
    }
}

Rect native_parse_rect(const json_t *box)
{
    double x = json_number_value(json_object_get(box, "x"));
    double y = json_number_value(json_object_get(box, "y"));
    double width = json_number_value(json_object_get(box, "width"));
    double height = json_number_value(json_object_get(box, "height"));
    return rect_from_edges(x, y, x + width, y + height);
}

Rect native_element_rect(DeviceDriver *driver, const char *handle)
{
    g_autoptr(Arena) arena = arena_new();
    const char *path = arena_printf(arena, "%s/rect", handle);
    return native_parse_rect(webdriver_read(driver, arena, path, NULL, NULL));
}

bool native_clear_element(DeviceDriver *driver, const char *handle, GError **error)
{
    g_autofree char *path = g_strconcat(handle, "/clear", NULL);
    return webdriver_send(driver, path, json_object(), error);
}

bool native_send_text(DeviceDriver *driver, const char *handle, const char *text, GError **error)
{
    g_autofree char *path = g_strconcat(handle, "/value", NULL);
    return webdriver_send(driver, path, json_pack("{ss}", "text", text), error);
}

bool native_replace_text(DeviceDriver *driver, const char *handle, const char *text, GError **error)
{
    if (!native_clear_element(driver, handle, error))
        return false;
    if (!*text)
        return true;
    return native_send_text(driver, handle, text, error);
}

bool native_touch(DeviceDriver *driver, Gesture gesture, GError **error)
{
    return webdriver_perform(driver, gesture, POINTER_PHONE_FINGER, error);
}

bool native_send_to_control(DeviceDriver *driver, const char *strategy, const char *locator,
                            Point point, const char *text, SetValueResult *result, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *query = json_pack("{ss ss}", "using", strategy, "value", locator);
    const json_t *references = webdriver_read(driver, arena, "/elements", query, error);
    if (!references)
        return false;
    const char *control = NULL;
    int count = 0;
    for (size_t i = 0; i < json_array_size(references); i++) {
        const char *handle = webdriver_element_path(arena, json_array_get(references, i));
        if (handle && rect_holds(native_element_rect(driver, handle), point)) {
            control = handle;
            count++;
        }
    }
    if (count != 1)
        return true;
    *result = SET_VALUE_DONE;
    return native_send_text(driver, control, text, error);
}

bool native_push_file(DeviceDriver *driver, const char *path, const FileContent *file,
                      GError **error)
{
    json_t *script =
        appium_script("mobile: pushFile", "[{ss ss}]", "remotePath", path, "payload", file->base64);
    return webdriver_send(driver, APPIUM_EXECUTE, script, error);
}

bool native_restart_app(DeviceDriver *driver, const char *app, GError **error)
{
    if (!driver->ops->close_app(driver, app, error))
        return false;
    return driver->ops->open_app(driver, app, error);
}

bool native_set_orientation(DeviceDriver *driver, bool is_landscape, GError **error)
{
    json_t *body = json_pack("{ss}", "orientation", is_landscape ? "LANDSCAPE" : "PORTRAIT");
    return webdriver_send(driver, "/orientation", body, error);
}
