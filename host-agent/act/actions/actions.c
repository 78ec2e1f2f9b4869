/* What each tool does. The arguments have been checked against the tool's row. */
#include "actions/actions.h"

#include "actions/hold.h"
#include "base/fault.h"
#include "screen/rect.h"
#include "secrets/secrets.h"

#include <string.h>

enum { LONGEST_QUOTE = 100 };

static const char *text_argument(const ToolCall *call, const char *name)
{
    return json_doc_text(call->arguments, name);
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

/* Turns a pixel of the picture into a point of the screen. */
static bool read_point(Point *point, const ToolCall *call, const char *x, const char *y,
                       GError **error)
{
    const Screen *screen = device_screen(call->device);
    *point = tool_point(call, x, y);
    if (!rect_holds((Rect){0, 0, screen->width, screen->height}, *point))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "that point is outside the picture");
    return true;
}

bool action_tap_point(ToolCall *call, GError **error)
{
    Point point;
    if (!read_point(&point, call, "x", "y", error))
        return false;
    return device_tap_point(call->device, point, error);
}

bool action_drag(ToolCall *call, GError **error)
{
    return device_drag(call->device, call->arena, call->element, call->second_element, error);
}

bool action_drag_point(ToolCall *call, GError **error)
{
    Point from, to;
    if (!read_point(&from, call, "x", "y", error))
        return false;
    if (!read_point(&to, call, "to_x", "to_y", error))
        return false;
    return device_drag_points(call->device, from, to, error);
}

bool action_set_value(ToolCall *call, GError **error)
{
    return device_set_value(call->device, call->arena, call->element, text_argument(call, "value"),
                            error);
}

bool action_upload_file(ToolCall *call, GError **error)
{
    const UploadFile *file =
        upload_files_find(device_settings(call->device)->files, text_argument(call, "file"), error);
    if (!file)
        return false;
    const char *location = NULL;
    if (!device_upload(call->device, call->arena, call->element, file, &location, error))
        return false;
    if (location) {
        call->may_leave_app = true;
        call->remark = arena_printf(call->arena, "In the file picker, choose %s.", location);
    }
    return true;
}

/* Typing starts with a tap, which on anything but a field could do harm. */
static bool check_field(const ToolCall *call, GError **error)
{
    if (call->element->state & ELEMENT_EDITABLE)
        return true;
    if (call->element->state & ELEMENT_READ_ONLY)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "element %d is read-only; a tap on it may open a picker", call->element->id);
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
    if (!check_field(call, error))
        return false;
    text = secrets_expand(call->arena, call->secrets, call->goal, text);
    const char *formatted = NULL;
    if (!device_type(call->device, call->arena, call->element, text, &formatted, error))
        return false;
    if (formatted)
        call->remark = arena_printf(call->arena, "The field formatted the text as %s.",
                                    screen_quote_short(call->arena, formatted, LONGEST_QUOTE));
    if (!ends_line && !flag_argument(call, "submit"))
        return true;
    /* Typing may have led to another app or site. */
    if (!tool_check_scope(call, error))
        return false;
    /* It may also have brought up a button, such as a chat's Send. */
    if (!call->is_approved && hold_find_for_enter(call).reason)
        return FAULT(error, FAULT_ABORTED,
                     "the text was typed, but Enter now needs a person's approval, so it was not "
                     "pressed; submit in a step of its own");
    return device_press_key(call->device, "enter", error);
}

bool action_select_option(ToolCall *call, GError **error)
{
    return device_select(call->device, call->element, text_argument(call, "option"), error);
}

static Point direction_argument(const ToolCall *call)
{
    const char *direction = text_argument(call, "direction");
    return (Point){g_str_equal(direction, "right") - g_str_equal(direction, "left"),
                   g_str_equal(direction, "down") - g_str_equal(direction, "up")};
}

/* The finger moves against the direction: up, to see what is below. A vertical scroll of an element
 * that does not scroll moves the screen, since a swipe within one row would hardly move. */
bool action_scroll(ToolCall *call, GError **error)
{
    Point direction = direction_argument(call);
    const ScreenElement *area = call->element;
    if (area && !(area->state & ELEMENT_SCROLLABLE) && direction.y != 0)
        area = NULL;
    Point finger = {-direction.x, -direction.y};
    return device_swipe(call->device, call->arena, area, finger, false, error);
}

bool action_swipe(ToolCall *call, GError **error)
{
    return device_swipe(call->device, call->arena, call->element, direction_argument(call), true,
                        error);
}

/* Back and home work on a screen that is out of scope, so that the task can leave it. */
bool action_press_key(ToolCall *call, GError **error)
{
    const char *key = text_argument(call, "key");
    call->may_leave_app = g_str_equal(key, "home");
    bool leaves = g_str_equal(key, "home") || g_str_equal(key, "back");
    if (!leaves && !tool_check_screen(call, error))
        return false;
    return device_press_key(call->device, key, error);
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
    g_autoptr(GError) cause = NULL;
    if (device_answer_dialog(call->device, call->arena, flag_argument(call, "accept"), text,
                             &cause))
        return true;
    /* That error quotes the buttons, which must not be shown from outside the scope. */
    if (fault_is(cause, FAULT_INVALID_ARGUMENT) && !tool_check_scope(call, error))
        return false;
    return fault_pass(error, &cause);
}

static bool go_within_scope(ToolCall *call, const char *place,
                            bool (*move)(Device *, const char *, GError **), GError **error)
{
    if (!scope_allows(call->scope, place))
        return FAULT(error, FAULT_PERMISSION_DENIED,
                     "that is outside the task's apps and sites, which are: %s", call->scope);
    call->may_leave_app = true;
    return move(call->device, place, error);
}

bool action_open_app(ToolCall *call, GError **error)
{
    return go_within_scope(call, text_argument(call, "app"), device_open_app, error);
}

bool action_close_app(ToolCall *call, GError **error)
{
    return go_within_scope(call, text_argument(call, "app"), device_close_app, error);
}

bool action_open_url(ToolCall *call, GError **error)
{
    const char *url = text_argument(call, "url");
    if (!device_may_visit(device_settings(call->device), url))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the URL must start with http:// or https://");
    return go_within_scope(call, url, device_open_url, error);
}

bool action_wait(ToolCall *call, GError **error)
{
    Deadline until = deadline_within(call->deadline, tool_wait_seconds(call->arguments) * 1000);
    return device_await_reaction(call->device, call->arena, deadline_left_ms(until), error);
}
