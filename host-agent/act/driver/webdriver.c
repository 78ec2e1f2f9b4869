#include "driver/webdriver.h"

#include "base/fault.h"
#include "http/url.h"

#define ELEMENT_KEY "element-6066-11e4-a52e-4f735466cecf"
#define LEGACY_ELEMENT_KEY "ELEMENT"

json_t *webdriver_read(DeviceDriver *driver, Arena *arena, const char *path, json_t *body,
                       GError **error)
{
    return appium_read(webdriver_of(driver)->appium, arena, path, body, error);
}

json_t *webdriver_try_read(DeviceDriver *driver, Arena *arena, const char *path, json_t *body)
{
    return appium_try_read(webdriver_of(driver)->appium, arena, path, body);
}

json_t *webdriver_act(DeviceDriver *driver, Arena *arena, const char *path, json_t *body,
                      GError **error)
{
    return appium_act(webdriver_of(driver)->appium, arena, path, body, error);
}

bool webdriver_send(DeviceDriver *driver, const char *path, json_t *body, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return webdriver_act(driver, arena, path, body, error) != NULL;
}

void webdriver_explain_connect_error(const GError *cause, bool has_capabilities, GError **error)
{
    if (fault_is(cause, FAULT_CANCELLED) || fault_is(cause, FAULT_PERMISSION_DENIED)) {
        g_propagate_error(error, g_error_copy(cause));
        return;
    }
    Fault code = FAULT_UNAVAILABLE;
    const char *prefix = "Appium refused: ";
    const char *advice = "check that the device is connected and its Appium driver is installed";
    if (fault_has_reason(cause, APPIUM_NO_ANSWER)) {
        prefix = "";
        advice = "start it with `appium`, or give its address with --appium";
    } else if (fault_has_reason(cause, APPIUM_BUSY)) {
        prefix = "";
        advice = "try again later, or wait longer with --device-wait";
    } else if (fault_is(cause, FAULT_UNIMPLEMENTED)) {
        advice = "check the port and the base path (such as /wd/hub) in --appium";
    } else if (!has_capabilities) {
        code = FAULT_INVALID_ARGUMENT;
        advice = "describe the device in a JSON file, and name it with --capabilities";
    } else if (fault_is(cause, FAULT_INVALID_ARGUMENT)) {
        code = FAULT_INVALID_ARGUMENT;
        advice = "fix the file that --capabilities names";
    }
    g_set_error(error, fault_quark(), code, "%s%s; %s", prefix, cause->message, advice);
}

bool webdriver_open(DeviceDriver *driver, GError **error)
{
    WebDriver *session = webdriver_of(driver);
    g_autoptr(GError) cause = NULL;
    if (appium_open(session->appium, session->arena, &session->request, &cause))
        return true;
    webdriver_explain_connect_error(cause, session->capabilities != NULL, error);
    return false;
}

void webdriver_close(DeviceDriver *driver)
{
    appium_close(webdriver_of(driver)->appium);
}

guint webdriver_action_count(const DeviceDriver *driver)
{
    return appium_action_count(((const WebDriver *)driver)->appium);
}

const json_t *webdriver_session_capabilities(DeviceDriver *driver)
{
    return appium_capabilities(webdriver_of(driver)->appium);
}

/* No script runs while a browser's dialog is open, so this builds what the page's reader would
 * return. The address is a placeholder: the dialog may belong to another page than `last`. */
static const char *describe_dialog(Arena *arena, const char *text, const Screen *last)
{
    int width = last ? MAX(last->width, 1) : 1;
    int height = last ? MAX(last->height, 1) : 1;
    json_t *page =
        json_pack("{ss ss si si s[{ss ss s{sisi} s{}}]}", "title", "Dialog", "url", "about:dialog",
                  "width", width, "height", height, "items", "role", "dialog", "label", text, "box",
                  "right", width, "bottom", height, "touch");
    return json_doc_dump(arena, json_doc_adopt(arena, page));
}

static const char *text_or_empty(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

bool webdriver_read_source(DeviceDriver *driver, Arena *arena, const char *path, json_t *body,
                           const Screen *last, PageSource *source, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const json_t *value = webdriver_read(driver, arena, path, body, &cause);
    if (value) {
        *source = (PageSource){.text = text_or_empty(value)};
        return true;
    }
    if (!fault_is(cause, FAULT_ABORTED))
        return fault_pass(error, &cause);
    const char *text = webdriver_dialog_text(driver, arena, error);
    if (!text)
        return false;
    *source = (PageSource){.text = describe_dialog(arena, text, last), .is_browser_dialog = true};
    return true;
}

GBytes *webdriver_screenshot(DeviceDriver *driver, Arena *arena, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    const json_t *value = webdriver_read(driver, scratch, "/screenshot", NULL, error);
    if (!value)
        return NULL;
    gsize size = 0;
    guchar *png = g_base64_decode(text_or_empty(value), &size);
    return arena_adopt(arena, g_bytes_new_take(png, size), (GDestroyNotify)g_bytes_unref);
}

GPtrArray *webdriver_read_log(DeviceDriver *driver, Arena *arena, const char *type)
{
    const json_t *entries =
        webdriver_read(driver, arena, "/se/log", json_pack("{ss}", "type", type), NULL);
    GPtrArray *lines = arena_list(arena);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *line = json_doc_text(json_array_get(entries, i), "message");
        if (line)
            g_ptr_array_add(lines, (char *)line);
    }
    return lines;
}

const char *webdriver_element_path(Arena *arena, const json_t *reference)
{
    const char *id = json_doc_text(reference, ELEMENT_KEY);
    if (!id)
        id = json_doc_text(reference, LEGACY_ELEMENT_KEY);
    if (!id)
        return NULL;
    return arena_printf(arena, "/element/%s", url_escape(arena, id));
}

bool webdriver_perform(DeviceDriver *driver, Gesture gesture, Pointer pointer, GError **error)
{
    return webdriver_send(driver, "/actions", gesture_to_actions(gesture, pointer), error);
}

bool webdriver_refuse_key(const char *key, GError **error)
{
    return FAULT(error, FAULT_INVALID_ARGUMENT, "this device has no %s key", key);
}

bool webdriver_hide_keyboard(DeviceDriver *driver, GError **error)
{
    return webdriver_send(driver, APPIUM_EXECUTE, appium_script("mobile: hideKeyboard", "[]"),
                          error);
}

const char *webdriver_dialog_text(DeviceDriver *driver, Arena *arena, GError **error)
{
    const json_t *value = webdriver_read(driver, arena, "/alert/text", NULL, error);
    return value ? text_or_empty(value) : NULL;
}

bool webdriver_fill_dialog(DeviceDriver *driver, const char *text, GError **error)
{
    return webdriver_send(driver, "/alert/text", json_pack("{ss}", "text", text), error);
}

bool webdriver_answer_dialog(DeviceDriver *driver, bool accept, GError **error)
{
    const char *path = accept ? "/alert/accept" : "/alert/dismiss";
    return webdriver_send(driver, path, json_object(), error);
}
