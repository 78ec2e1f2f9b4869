#include "driver/android_keyboard.h"

#include "driver/native.h"
#include "driver/webdriver.h"
#include "screen/rect.h"

/* AccessibilityWindowInfo.TYPE_INPUT_METHOD */
enum { WINDOW_OF_KEYBOARD = 2 };

#define FOCUSED_FIELDS                                                          \
    "//*[@focused='true'][@password='true' or contains(@class, 'EditText') or " \
    "contains(@class, 'AutoComplete')]"

static bool is_keyboard_shown(DeviceDriver *driver)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *script = appium_script("mobile: isKeyboardShown", "[]");
    const json_t *is_shown = webdriver_read(driver, arena, APPIUM_EXECUTE, script, NULL);
    return json_is_true(is_shown);
}

/* False if the driver is too old to list its windows with their types. `*area` is empty if none of
 * them is a keyboard. */
static bool read_keyboard_window(DeviceDriver *driver, Rect *area)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *script = appium_script("mobile: listWindows", "[{sb}]", "skipScreenshots", true);
    const json_t *windows = webdriver_try_read(driver, arena, APPIUM_EXECUTE, script);
    *area = (Rect){0};
    for (size_t i = 0; i < json_array_size(windows); i++) {
        const json_t *window = json_array_get(windows, i);
        if (json_integer_value(json_object_get(window, "type")) == WINDOW_OF_KEYBOARD)
            *area = rect_unite(*area, native_parse_rect(json_object_get(window, "rect")));
    }
    return json_object_get(json_array_get(windows, 0), "type") != NULL;
}

bool android_find_keyboard(DeviceDriver *driver, Rect *area)
{
    if (!read_keyboard_window(driver, area))
        return is_keyboard_shown(driver);
    return !rect_is_empty(*area);
}

/* Appium's own command starts with Escape, which can cancel a dialog. Back closes only the
 * keyboard, but leaves the page if there is none, or if the keyboard is already sliding away. */
bool android_hide_keyboard(DeviceDriver *driver, GError **error)
{
    Rect area;
    if (!read_keyboard_window(driver, &area))
        return webdriver_hide_keyboard(driver, error);
    if (rect_is_empty(area) || !is_keyboard_shown(driver))
        return true;
    return driver->ops->press_key(driver, "back", error);
}

static bool is_field(DeviceDriver *driver, Arena *arena, const char *handle)
{
    const char *path = arena_printf(arena, "%s/attribute/class", handle);
    const char *class_name = json_string_value(webdriver_try_read(driver, arena, path, NULL));
    return class_name && g_regex_match_simple("EditText|AutoComplete", class_name, 0, 0);
}

/* UiAutomator2's active element is the first view with the focus, which may be the web view or the
 * list that holds the field. A search finds the field, but takes as long as a page source. */
static const char *find_focused_field(DeviceDriver *driver, Arena *arena, GError **error)
{
    const char *handle = native_active_element(driver, arena, error);
    if (!handle || is_field(driver, arena, handle))
        return handle;
    json_t *query = json_pack("{ss ss}", "using", "xpath", "value", FOCUSED_FIELDS);
    const json_t *fields = webdriver_read(driver, arena, "/elements", query, error);
    return webdriver_element_path(arena, json_array_get(fields, 0));
}

const char *android_focused_field(DeviceDriver *driver, Arena *arena, GError **error)
{
    return native_await_focus(driver, arena, find_focused_field, error);
}
