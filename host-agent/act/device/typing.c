/* Filling in fields, and answering dialogs. */
#include "base/embedded.h"
#include "base/fault.h"
#include "device/session.h"
#include "screen/rect.h"
#include "screen/secret.h"
#include "screen_diff/screen_diff.h"

#include <string.h>

extern const EmbeddedFile device_field_script[];

enum { MOST_KEYS = 200 };

/* WebDriver reads control characters and the start of the private use area as keys such as Tab. */
static bool can_be_keys(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_iscntrl(c) || (c >= 0xE000 && c <= 0xE05D))
            return false;
    }
    return *text && g_utf8_strlen(text, -1) <= MOST_KEYS;
}

/* Key presses where they can be had, since pages listen for them. */
static bool fill_web_field(Device *device, Arena *arena, const char *text, GError **error)
{
    const char *script =
        arena_printf(arena, "%s\nreturn prepareField(...arguments);", device_field_script->data);
    const json_t *state = appium_act(device->appium, arena, APPIUM_EXECUTE,
                                     appium_script(script, "[sb]", text, can_be_keys(text)), error);
    if (!state)
        return false;
    if (g_strcmp0(json_string_value(state), "selected") == 0)
        return device_send_keys(device, text, error);
    return g_strcmp0(json_string_value(state), "filled") == 0 ||
           FAULT(error, FAULT_ABORTED, "the field did not take the focus");
}

static bool replace_text(Device *device, Arena *arena, const char *element, const char *text,
                         GError **error)
{
    if (!device_send(device, arena_printf(arena, "%s/clear", element), json_object(), error))
        return false;
    if (!*text)
        return true;
    /* UiAutomator2 takes a backslash and an n at the end of a value for the Enter key. */
    if (device->kind == SCREEN_ANDROID && g_str_has_suffix(text, "\\n"))
        return device_send(device, APPIUM_EXECUTE,
                           appium_script("mobile: type", "[{ss}]", "text", text), error);
    return device_send(device, arena_printf(arena, "%s/value", element),
                       json_pack("{ss}", "text", text), error);
}

static bool holds(const ScreenElement *field, const char *text)
{
    if (field->state & ELEMENT_PASSWORD) /* only whether it is empty can be seen */
        return !field->value == !*text;
    return g_str_equal(field->whole_value ? field->whole_value : "", text);
}

/* An Android field loses its hint, and so its label, once it has text. */
static const ScreenElement *find_field(const Screen *before, const ScreenElement *field,
                                       const Screen *now)
{
    const ScreenElement *found = screen_diff_find_element(before, field, now);
    for (int i = 0; !found && i < now->count && g_str_equal(before->page, now->page); i++) {
        const ScreenElement *element = &now->elements[i];
        if ((element->state & ELEMENT_EDITABLE) && rect_holds(element->rect, field->touch))
            found = element;
    }
    return found;
}

/* Whether `element` lies where the latest screen has a field, but not `field` of `before`. */
static bool is_another_field(Device *device, Arena *arena, const char *element,
                             const Screen *before, const ScreenElement *field)
{
    const json_t *box =
        appium_read(device->appium, arena, arena_printf(arena, "%s/rect", element), NULL, NULL);
    double x = json_number_value(json_object_get(box, "x"));
    double y = json_number_value(json_object_get(box, "y"));
    Rect rect = rect_from_edges(x, y, x + json_number_value(json_object_get(box, "width")),
                                y + json_number_value(json_object_get(box, "height")));
    const Screen *now = device->screen;
    const ScreenElement *own = find_field(before, field, now);
    if (!own || rect_holds(rect, own->touch))
        return false;
    for (int i = 0; i < now->count; i++) {
        if ((now->elements[i].state & ELEMENT_EDITABLE) && rect_holds(rect, now->elements[i].touch))
            return true;
    }
    return false;
}

/* A tap may leave the focus where it was, and the text must not go there. But the keyboard may just
 * as well have moved the fields, so a doubt costs another look. */
static const char *await_focus(Device *device, Arena *step, const Screen *before,
                               const ScreenElement *field, GError **error)
{
    const char *element = device_focused_path(device, step, error);
    if (!element || (field->state & ELEMENT_FOCUSED) ||
        !is_another_field(device, step, element, before, field))
        return element;
    if (!device_settle(device, step, error) ||
        !(element = device_focused_path(device, step, error)))
        return NULL;
    if (is_another_field(device, step, element, before, field))
        return FAULT_NULL(error, FAULT_ABORTED, "the field did not take the focus");
    return element;
}

/* A page may take the focus back, or give it to another field. */
static bool check_web_focus(Device *device, Arena *step, const Screen *before,
                            const ScreenElement *field, GError **error)
{
    if (!device_glance(device, step, error))
        return false;
    const ScreenElement *own = find_field(before, field, device->screen);
    return !own || (own->state & ELEMENT_FOCUSED) ||
           FAULT(error, FAULT_ABORTED, "the field did not take the focus");
}

static bool fill(Device *device, Arena *step, const ScreenElement *field, const char *text,
                 GError **error)
{
    const Screen *before = device->screen;
    if (!(field->state & ELEMENT_FOCUSED) && !device_press(device, step, field, DEVICE_TAP, error))
        return false;
    if (device->kind == SCREEN_WEB)
        return check_web_focus(device, step, before, field, error) &&
               fill_web_field(device, step, text, error);
    const char *element = await_focus(device, step, before, field, error);
    return element && replace_text(device, step, element, text, error);
}

bool device_type(Device *device, Arena *step, const ScreenElement *field, const char *text,
                 GError **error)
{
    const Screen *before = device->screen;
    if (!fill(device, step, field, text, error) || !device_settle(device, step, error))
        return false;

    /* A field may have gone because it was filled. */
    const ScreenElement *typed = find_field(before, field, device->screen);
    const char *masked = secret_mask(step, device->settings.secrets, text);
    if (!typed || holds(typed, masked))
        return true;
    /* A secret that the field has cut or reformatted could not be masked on the next screen. */
    bool is_secret = !g_str_equal(masked, text);
    return (!is_secret || fill(device, step, typed, "", error)) &&
           FAULT(error, FAULT_ABORTED, "the field does not hold exactly what was typed%s",
                 is_secret ? ", and was emptied" : "");
}

bool device_select(Device *device, const ScreenElement *list, const char *option, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const json_t *refusal = appium_act(
        device->appium, arena, APPIUM_EXECUTE,
        appium_script(screen_web_select_script(), "[iis]", list->touch.x, list->touch.y, option),
        error);
    if (json_is_string(refusal))
        return FAULT(error, FAULT_ABORTED, "%s",
                     secret_mask(arena, device->settings.secrets, json_string_value(refusal)));
    return refusal != NULL;
}

/* NULL if the screen has none, or several. */
static const ScreenElement *only_field(const Screen *screen)
{
    const ScreenElement *field = NULL;
    for (int i = 0; i < screen->count; i++) {
        if (!(screen->elements[i].state & ELEMENT_EDITABLE))
            continue;
        if (field)
            return NULL;
        field = &screen->elements[i];
    }
    return field;
}

/* UiAutomator2 can read an alert's text, but has no command to set it. */
static bool fill_dialog(Device *device, const char *text, GError **error)
{
    if (device->kind != SCREEN_ANDROID)
        return device_send(device, "/alert/text", json_pack("{ss}", "text", text), error);
    g_autoptr(Arena) arena = arena_new();
    if (!appium_read(device->appium, arena, "/alert/text", NULL, error))
        return false;
    const ScreenElement *field = only_field(device->screen);
    if (!field)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "text is only for an alert that has one field");
    if (!(field->state & ELEMENT_FOCUSED) && !device_tap_point(device, field->touch, error))
        return false;
    const char *element = device_focused_path(device, arena, error);
    return element && replace_text(device, arena, element, text, error);
}

bool device_answer_dialog(Device *device, bool accept, const char *text, GError **error)
{
    return (!text || fill_dialog(device, text, error)) &&
           device_send(device, accept ? "/alert/accept" : "/alert/dismiss", json_object(), error);
}
