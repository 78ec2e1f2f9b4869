/* Keys and the keyboard. */
#include "base/fault.h"
#include "base/retry.h"
#include "device/session.h"
#include "http/url.h"

#define ELEMENT_KEY "element-6066-11e4-a52e-4f735466cecf"

static const struct {
    const char *name;
    int android_code;
    const char *webdriver_key;
} keys[] = {
    {"enter", 66, "\uE007"},     {"tab", 61, "\uE004"}, {"escape", 111, "\uE00C"},
    {"backspace", 67, "\uE003"}, {"back", 4, NULL},     {"home", 3, NULL},
};

const char *device_focused_path(Device *device, Arena *arena, GError **error)
{
    Retry retry = {.first_ms = 50, .longest_ms = 400};
    Deadline deadline = deadline_within(device->stop, device->settings.settle_ms);
    for (;;) {
        g_autoptr(GError) cause = NULL;
        const json_t *value = appium_read(device->appium, arena, "/element/active", NULL, &cause);
        const char *id =
            json_doc_text(value, json_object_get(value, ELEMENT_KEY) ? ELEMENT_KEY : "ELEMENT");
        if (id)
            return arena_printf(arena, "/element/%s", url_escape(arena, id));
        if (cause && !fault_is(cause, FAULT_NOT_FOUND))
            return FAULT_NULL(error, cause->code, "%s", cause->message);
        if (!retry_wait(&retry, deadline, RETRY_BY_POLICY))
            return FAULT_NULL(error, FAULT_ABORTED, "no field has the focus");
    }
}

bool device_send_keys(Device *device, const char *text, GError **error)
{
    json_t *actions = json_array();
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        int length = (int)(g_utf8_next_char(at) - at);
        json_array_append_new(actions,
                              json_pack("{ss ss#}", "type", "keyDown", "value", at, length));
        json_array_append_new(actions, json_pack("{ss ss#}", "type", "keyUp", "value", at, length));
    }
    return device_send(device, "/actions",
                       json_pack("{s[{ss ss so}]}", "actions", "type", "key", "id", "keyboard",
                                 "actions", actions),
                       error);
}

static bool press_ios_key(Device *device, const char *name, GError **error)
{
    if (g_str_equal(name, "home"))
        return device_send(device, APPIUM_EXECUTE,
                           appium_script("mobile: pressButton", "[{ss}]", "name", "home"), error);
    g_autoptr(Arena) arena = arena_new();
    const char *element = device_focused_path(device, arena, error);
    return element && device_send(device, arena_printf(arena, "%s/value", element),
                                  json_pack("{ss}", "text", "\n"), error);
}

bool device_press_key(Device *device, const char *key, GError **error)
{
    if (device->kind == SCREEN_IOS && (g_str_equal(key, "enter") || g_str_equal(key, "home")))
        return press_ios_key(device, key, error);
    if (device->kind == SCREEN_WEB && g_str_equal(key, "back"))
        return device_send(device, "/back", json_object(), error);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (!g_str_equal(key, keys[i].name))
            continue;
        if (device->kind == SCREEN_ANDROID)
            return device_send(
                device, APPIUM_EXECUTE,
                appium_script("mobile: pressKey", "[{si}]", "keycode", keys[i].android_code),
                error);
        if (device->kind == SCREEN_WEB && keys[i].webdriver_key)
            return device_send_keys(device, keys[i].webdriver_key, error);
    }
    return FAULT(error, FAULT_INVALID_ARGUMENT, "this device has no %s key", key);
}

/* An iPhone's keyboard has no key that only closes it. The driver presses "done", or fails. */
bool device_hide_keyboard(Device *device, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (device_send(device, APPIUM_EXECUTE, appium_script("mobile: hideKeyboard", "[]"), &cause))
        return true;
    if (device->kind != SCREEN_IOS || !fault_is(cause, FAULT_UNAVAILABLE))
        return fault_pass(error, &cause);
    return FAULT(error, cause->code, "%s (instead, scroll, tap outside the field or press enter)",
                 cause->message);
}
