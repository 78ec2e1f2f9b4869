#include "driver/web.h"

#include "base/embedded.h"
#include "base/fault.h"
#include "base/text.h"
#include "driver/media_type.h"
#include "driver/web_read.h"
#include "driver/web_reset.h"
#include "driver/web_set_up.h"
#include "driver/webdriver.h"
#include "screen/rect.h"
#include "screen/secret.h"

extern const EmbeddedFile driver_choose_file_script[];
extern const EmbeddedFile driver_drag_method_script[];
extern const EmbeddedFile driver_drag_script[];
extern const EmbeddedFile driver_expect_file_script[];
extern const EmbeddedFile driver_field_script[];
extern const EmbeddedFile driver_select_script[];
extern const EmbeddedFile driver_swipe_script[];
extern const EmbeddedFile driver_value_script[];

enum { MAX_KEY_PRESSES = 200 }; /* a longer text is inserted at once */
enum { LONGEST_REFUSAL = 1000 };

static const struct {
    const char *name;
    const char *code;
} keys[] = {
    {"enter", "\uE007"}, {"tab", "\uE004"}, {"escape", "\uE00C"}, {"backspace", "\uE003"},
    {"left", "\uE012"},  {"up", "\uE013"},  {"right", "\uE014"},  {"down", "\uE015"},
};

/* Notes the open tabs. Returns the last one that was not known, or the last of all with
 * `accept_known`; NULL if there is none. */
static const char *scan_tabs(DeviceDriver *driver, Arena *arena, bool accept_known)
{
    WebDriver *session = webdriver_of(driver);
    const json_t *handles = webdriver_read(driver, arena, "/window/handles", NULL, NULL);
    const char *found = NULL;
    for (size_t i = 0; i < json_array_size(handles); i++) {
        const char *handle = json_string_value(json_array_get(handles, i));
        if (!handle)
            continue;
        bool is_new = !g_hash_table_contains(session->known_tabs, handle);
        if (is_new)
            g_hash_table_add(session->known_tabs, arena_strdup(session->arena, handle));
        if (is_new || accept_known)
            found = handle;
    }
    return found;
}

static bool switch_to_tab(DeviceDriver *driver, Arena *arena, const char *handle)
{
    json_t *body = json_pack("{ss}", "handle", handle);
    return webdriver_read(driver, arena, "/window", body, NULL) != NULL;
}

/* A person sees the tab that a link opens, but WebDriver stays on the old one. */
static void follow_new_tab(DeviceDriver *driver)
{
    g_autoptr(Arena) arena = arena_new();
    bool is_first_scan = g_hash_table_size(webdriver_of(driver)->known_tabs) == 0;
    const char *handle = scan_tabs(driver, arena, false);
    if (handle && !is_first_scan)
        switch_to_tab(driver, arena, handle);
}

static bool leave_closed_tab(DeviceDriver *driver, Arena *arena)
{
    const char *handle = scan_tabs(driver, arena, true);
    if (!handle)
        return false;
    return switch_to_tab(driver, arena, handle);
}

static bool open_session(DeviceDriver *driver, GError **error)
{
    if (!webdriver_open(driver, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    scan_tabs(driver, arena, false);
    return true;
}

static bool read_source(DeviceDriver *driver, Arena *arena, const Screen *last, PageSource *source,
                        GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (web_read_page(driver, arena, last, source, &cause))
        return true;
    if (!fault_is(cause, FAULT_NOT_FOUND) || !leave_closed_tab(driver, arena))
        return fault_pass(error, &cause);
    /* An empty source makes the caller read again. */
    *source = (PageSource){.text = ""};
    return true;
}

static GPtrArray *read_log(DeviceDriver *driver, Arena *arena)
{
    return webdriver_read_log(driver, arena, "browser");
}

/* Presses and releases each character of `text` in turn. */
static bool send_keys(DeviceDriver *driver, const char *text, GError **error)
{
    json_t *actions = json_array();
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        int length = (int)(g_utf8_next_char(at) - at);
        json_array_append_new(actions,
                              json_pack("{ss ss#}", "type", "keyDown", "value", at, length));
        json_array_append_new(actions, json_pack("{ss ss#}", "type", "keyUp", "value", at, length));
    }
    json_t *body = json_pack("{s[{ss ss so}]}", "actions", "type", "key", "id", "keyboard",
                             "actions", actions);
    return webdriver_send(driver, "/actions", body, error);
}

static bool press_key(DeviceDriver *driver, const char *key, GError **error)
{
    if (g_str_equal(key, "back"))
        return webdriver_send(driver, "/back", json_object(), error);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (g_str_equal(key, keys[i].name))
            return send_keys(driver, keys[i].code, error);
    }
    return webdriver_refuse_key(key, error);
}

/* WebDriver reads control characters and the start of the private use area as keys such as Tab. */
static bool can_be_key_presses(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_iscntrl(c) || (c >= 0xE000 && c <= 0xE05D))
            return false;
    }
    return *text && g_utf8_strlen(text, -1) <= MAX_KEY_PRESSES;
}

/* Uses key presses where it can, since pages listen for them. */
static bool replace_text(DeviceDriver *driver, const char *handle G_GNUC_UNUSED, const char *text,
                         GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *script =
        appium_script(driver_field_script->data, "[sb]", text, can_be_key_presses(text));
    const json_t *state = webdriver_act(driver, arena, APPIUM_EXECUTE, script, error);
    if (!state)
        return false;
    if (g_strcmp0(json_string_value(state), "selected") == 0)
        return send_keys(driver, text, error);
    if (g_strcmp0(json_string_value(state), "filled") == 0)
        return true;
    return FAULT(error, FAULT_ABORTED, "the field did not take the focus");
}

static json_t *point_to_json(Point point)
{
    return json_pack("{si si}", "x", point.x, "y", point.y);
}

static json_t *box_to_json(Rect rect)
{
    return json_pack("{si si si si}", "left", rect.x, "top", rect.y, "right", rect_right(rect),
                     "bottom", rect_bottom(rect));
}

/* `refusal` is a page script's reason for not acting. */
static bool refuse(DeviceDriver *driver, Arena *arena, Fault code, const char *refusal,
                   GError **error)
{
    const char *masked = secret_mask(arena, webdriver_of(driver)->secrets, refusal);
    return FAULT(error, code, "%s", text_shorten(arena, masked, LONGEST_REFUSAL, "…"));
}

/* Runs a script that returns null, or its reason for not acting. */
static bool run_action_script(DeviceDriver *driver, json_t *script, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const json_t *refusal = webdriver_act(driver, arena, APPIUM_EXECUTE, script, error);
    if (!refusal)
        return false;
    if (json_is_string(refusal))
        return refuse(driver, arena, FAULT_ABORTED, json_string_value(refusal), error);
    return true;
}

static bool select_option(DeviceDriver *driver, Point point, const char *option, GError **error)
{
    json_t *script = appium_script(driver_select_script->data, "[iis]", point.x, point.y, option);
    return run_action_script(driver, script, error);
}

static bool set_value(DeviceDriver *driver, const ScreenElement *control, const char *value,
                      SetValueResult *result, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *script = appium_script(driver_value_script->data, "[iios]", control->touch.x,
                                   control->touch.y, box_to_json(control->rect), value);
    const json_t *reply = webdriver_act(driver, arena, APPIUM_EXECUTE, script, error);
    if (!reply)
        return false;
    const char *refusal = json_doc_text(reply, "refusal");
    if (refusal)
        return refuse(driver, arena, FAULT_INVALID_ARGUMENT, refusal, error);
    if (g_strcmp0(json_string_value(reply), "done") == 0)
        *result = SET_VALUE_DONE;
    else if (g_strcmp0(json_string_value(reply), "focused") == 0)
        *result = SET_VALUE_FOCUSED;
    return true;
}

/* Runs a script about the element at `point` that changes nothing which the app can see. */
static const json_t *ask_about_point(DeviceDriver *driver, Arena *arena, const EmbeddedFile *script,
                                     Point point, GError **error)
{
    json_t *body = appium_script(script->data, "[ii]", point.x, point.y);
    return webdriver_read(driver, arena, APPIUM_EXECUTE, body, error);
}

static bool drag_and_drop(DeviceDriver *driver, Point from, Point to, GError **error)
{
    json_t *script =
        appium_script(driver_drag_script->data, "[oo]", point_to_json(from), point_to_json(to));
    return run_action_script(driver, script, error);
}

static bool touch(DeviceDriver *driver, Gesture gesture, GError **error)
{
    if (gesture.kind != GESTURE_DRAG && gesture.kind != GESTURE_SLIDE)
        return webdriver_perform(driver, gesture, POINTER_BROWSER_FINGER, error);
    g_autoptr(Arena) arena = arena_new();
    const json_t *method =
        ask_about_point(driver, arena, driver_drag_method_script, gesture.from, error);
    if (!method)
        return false;
    if (gesture.kind == GESTURE_DRAG && g_strcmp0(json_string_value(method), "html") == 0)
        return drag_and_drop(driver, gesture.from, gesture.to, error);
    if (g_strcmp0(json_string_value(method), "mouse") == 0)
        return webdriver_perform(driver, gesture, POINTER_MOUSE, error);
    return webdriver_perform(driver, gesture, POINTER_BROWSER_FINGER, error);
}

static bool avoid_covers(DeviceDriver *driver, const ScreenElement *target, Point start, Rect *area,
                         GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    json_t *script =
        appium_script(driver_swipe_script->data, "[ooo?]", box_to_json(*area), point_to_json(start),
                      target ? point_to_json(target->touch) : NULL);
    json_t *box = webdriver_read(driver, arena, APPIUM_EXECUTE, script, error);
    if (!box)
        return false;
    double left, top, right, bottom;
    if (json_unpack(box, "{sF sF sF sF}", "left", &left, "top", &top, "right", &right, "bottom",
                    &bottom) == 0)
        *area = rect_from_edges(left, top, right, bottom);
    return true;
}

static bool expect_file_chooser(DeviceDriver *driver, Point point, bool *needs_tap, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const json_t *reply = ask_about_point(driver, arena, driver_expect_file_script, point, error);
    *needs_tap = json_is_true(reply);
    return reply != NULL;
}

static bool choose_file(DeviceDriver *driver, const FileContent *file, GError **error)
{
    json_t *script = appium_script(driver_choose_file_script->data, "[sss]", file->name,
                                   media_type_of(file->name), file->base64);
    return run_action_script(driver, script, error);
}

/* As in https://ana:password@example.com. */
static bool has_credentials(const char *url)
{
    g_autofree char *user = NULL;
    if (!g_uri_split(url, G_URI_FLAGS_PARSE_RELAXED, NULL, &user, NULL, NULL, NULL, NULL, NULL,
                     NULL))
        return false;
    return user != NULL;
}

static bool open_url(DeviceDriver *driver, const char *url, GError **error)
{
    if (has_credentials(url))
        webdriver_of(driver)->has_opened_credentials = true;
    webdriver_of(driver)->reader.is_new_page = true;
    return webdriver_send(driver, "/url", json_pack("{ss}", "url", url), error);
}

const DeviceDriverOps web_driver_ops = {
    .open = open_session,
    .close = webdriver_close,
    .reset_browser = web_reset_browser,
    .action_count = webdriver_action_count,
    .session_capabilities = webdriver_session_capabilities,
    .read_source = read_source,
    .follow_new_tab = follow_new_tab,
    .screenshot = webdriver_screenshot,
    .read_log = read_log,
    .touch = touch,
    .set_tap_guard = web_set_tap_guard,
    .remove_tap_guard = web_remove_tap_guard,
    .avoid_covers = avoid_covers,
    .press_key = press_key,
    .hide_keyboard = webdriver_hide_keyboard,
    .replace_text = replace_text,
    .select_option = select_option,
    .set_value = set_value,
    .expect_file_chooser = expect_file_chooser,
    .choose_file = choose_file,
    .dialog_text = webdriver_dialog_text,
    .fill_dialog = webdriver_fill_dialog,
    .answer_dialog = webdriver_answer_dialog,
    .open_url = open_url,
    .restart_app = web_restart_app,
    .clear_app = web_clear_app,
    .set_permission = web_set_permission,
    .set_location = web_set_location,
};
