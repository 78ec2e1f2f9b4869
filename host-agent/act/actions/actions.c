/* What each tool does. The arguments have been checked against the tool's row. */
#include "actions/actions.h"

#include "base/fault.h"
#include "screen/rect.h"
#include "secrets/secrets.h"

#include <string.h>

enum { DEFAULT_WAIT_SECONDS = 5, LONGEST_WAIT_SECONDS = 60 };

static const char *text_argument(const ToolCall *call, const char *name)
{
    return json_doc_text(call->arguments, name);
}

static double number_argument(const ToolCall *call, const char *name)
{
    return json_number_value(json_object_get(call->arguments, name));
}

static bool flag_argument(const ToolCall *call, const char *name)
{
    return json_is_true(json_object_get(call->arguments, name));
}

bool action_tap(ToolCall *call, GError **error)
{
    return device_press(call->device, call->arena, call->element, DEVICE_TAP, error);
}

bool action_double_tap(ToolCall *call, GError **error)
{
    return device_press(call->device, call->arena, call->element, DEVICE_DOUBLE_TAP, error);
}

bool action_long_press(ToolCall *call, GError **error)
{
    return device_press(call->device, call->arena, call->element, DEVICE_LONG_PRESS, error);
}

bool action_tap_point(ToolCall *call, GError **error)
{
    const Screen *screen = device_screen(call->device);
    double scale = (double)screen->width / call->picture_width;
    Point point = {rect_coordinate(number_argument(call, "x") * scale),
                   rect_coordinate(number_argument(call, "y") * scale)};
    if (!rect_holds((Rect){0, 0, screen->width, screen->height}, point))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "that point is outside the picture");
    return device_tap_point(call->device, point, error);
}

/* Typing starts with a tap, which on anything but a field could do harm. */
static bool check_field(const ToolCall *call, GError **error)
{
    if (call->element->state & ELEMENT_EDITABLE)
        return true;
    const Screen *screen = device_screen(call->device);
    GString *fields = arena_string(call->arena);
    for (int i = 0; i < screen->count; i++) {
        if (screen->elements[i].state & ELEMENT_EDITABLE)
            g_string_append_printf(fields, "%s%d", fields->len ? " or " : "",
                                   screen->elements[i].id);
    }
    return FAULT(error, FAULT_INVALID_ARGUMENT, "element %d takes no text; %s%s", call->element->id,
                 fields->len ? "type into element " : "this screen has no field", fields->str);
}

/* Models often end a text with a line break to mean Enter. */
bool action_type_text(ToolCall *call, GError **error)
{
    const char *text = text_argument(call, "text");
    bool ends_line = g_str_has_suffix(text, "\n");
    text = arena_copy(call->arena, text, strlen(text) - ends_line);
    if (!check_field(call, error) ||
        !device_type(call->device, call->arena, call->element,
                     secrets_expand(call->arena, call->secrets, call->goal, text), error))
        return false;
    return !(ends_line || flag_argument(call, "submit")) ||
           (tool_check_scope(call, error) && device_press_key(call->device, "enter", error));
}

bool action_select_option(ToolCall *call, GError **error)
{
    return device_select(call->device, call->element, text_argument(call, "option"), error);
}

static Point heading(const ToolCall *call)
{
    const char *direction = text_argument(call, "direction");
    return (Point){g_str_equal(direction, "right") - g_str_equal(direction, "left"),
                   g_str_equal(direction, "down") - g_str_equal(direction, "up")};
}

/* To see what is below, the finger moves up. An element that does not scroll stands for the screen,
 * since a drag within one row would hardly move. */
bool action_scroll(ToolCall *call, GError **error)
{
    Point towards = heading(call);
    bool scrolls = call->element && (call->element->state & ELEMENT_SCROLLABLE);
    return device_drag(call->device, call->arena, scrolls || towards.x ? call->element : NULL,
                       (Point){-towards.x, -towards.y}, false, error);
}

bool action_swipe(ToolCall *call, GError **error)
{
    return device_drag(call->device, call->arena, call->element, heading(call), true, error);
}

/* Back and home are how a task gets out of a place where it may not be. */
bool action_press_key(ToolCall *call, GError **error)
{
    const char *key = text_argument(call, "key");
    call->may_leave_app = g_str_equal(key, "home");
    bool leaves = g_str_equal(key, "home") || g_str_equal(key, "back");
    return (leaves || tool_check_screen(call, error)) && device_press_key(call->device, key, error);
}

bool action_hide_keyboard(ToolCall *call, GError **error)
{
    return device_hide_keyboard(call->device, error);
}

/* Any dialog may be dismissed, or there would be no way back into scope. */
bool action_answer_dialog(ToolCall *call, GError **error)
{
    const char *text = text_argument(call, "text");
    if ((text || flag_argument(call, "accept")) && !tool_check_screen(call, error))
        return false;
    if (text)
        text = secrets_expand(call->arena, call->secrets, call->goal, text);
    return device_answer_dialog(call->device, flag_argument(call, "accept"), text, error);
}

static bool go(ToolCall *call, const char *place, bool (*move)(Device *, const char *, GError **),
               GError **error)
{
    if (!scope_allows(call->scope, place))
        return FAULT(error, FAULT_PERMISSION_DENIED,
                     "that is outside the task's apps and sites, which are: %s", call->scope);
    call->may_leave_app = true;
    return move(call->device, place, error);
}

bool action_open_app(ToolCall *call, GError **error)
{
    return go(call, text_argument(call, "app"), device_open_app, error);
}

bool action_close_app(ToolCall *call, GError **error)
{
    return go(call, text_argument(call, "app"), device_close_app, error);
}

bool action_open_url(ToolCall *call, GError **error)
{
    const char *url = text_argument(call, "url");
    if (!device_may_visit(device_settings(call->device), url))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the URL must start with http:// or https://");
    return go(call, url, device_open_url, error);
}

bool action_wait(ToolCall *call, GError **error)
{
    double seconds = number_argument(call, "seconds");
    seconds = seconds > 0 ? MIN(seconds, LONGEST_WAIT_SECONDS) : DEFAULT_WAIT_SECONDS;
    Deadline until = deadline_within(call->deadline, (gint64)seconds * 1000);
    return device_await_change(call->device, call->arena, deadline_left_ms(until), error);
}
