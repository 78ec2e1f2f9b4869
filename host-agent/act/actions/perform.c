#include "actions/perform.h"

#include "actions/actions.h"
#include "actions/hold.h"
#include "base/fault.h"
#include "screen/rect.h"
#include "screen_diff/unchanged.h"

typedef bool Action(ToolCall *call, GError **error);

/* The function of each row of tool_catalog. NULL where there is nothing to do on the device. */
#define DEVICE_TOOL(name, ...) action_##name,
#define HOST_TOOL(name, ...) NULL,
static Action *const actions[] = {
#include "tools/catalog.def"
};

static bool find_element(const ScreenElement **element, const ToolCall *call, const Tool *tool,
                         int index, GError **error)
{
    const json_t *number =
        tool_argument_of_type(tool->name, call->arguments, PARAMETER_ELEMENT, index);
    if (!number)
        return true;
    const Screen *screen = device_screen(call->device);
    *element = screen_element(screen, json_integer_value(number));
    if (!*element)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "element %" JSON_INTEGER_FORMAT " is not on the screen, which has %d",
                     json_integer_value(number), screen->count);
    return true;
}

/* The planner has checked these too, but it may be on another machine. */
static bool check_arguments(ToolCall *call, const Tool *tool, GError **error)
{
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        const json_t *value = json_object_get(call->arguments, parameter->name);
        if (!tool_check_argument(tool, parameter, value, error))
            return false;
    }
    if (!find_element(&call->element, call, tool, 0, error))
        return false;
    return find_element(&call->second_element, call, tool, 1, error);
}

/* Replaces an element of `seen` by the same element of the latest screen. */
static bool find_again(const ScreenElement **element, const ToolCall *call, const Screen *seen,
                       gint64 seen_time, GError **error)
{
    if (!*element)
        return true;
    const ScreenElement *found =
        device_find_again(call->device, call->arena, seen, seen_time, *element);
    if (!found)
        return device_refuse_changed_screen(error);
    *element = found;
    return true;
}

static bool find_elements_again(ToolCall *call, const Screen *seen, gint64 seen_time,
                                GError **error)
{
    if (!find_again(&call->element, call, seen, seen_time, error))
        return false;
    return find_again(&call->second_element, call, seen, seen_time, error);
}

static bool compare_with_seen(const ToolCall *call, const Screen *seen, gint64 seen_time,
                              GError **error)
{
    const gint64 elapsed_ms = device_screen_ms_since(call->device, seen_time);
    const bool uses_points = call->tool->traits & TOOL_NEEDS_PICTURE;
    if (!screen_is_unchanged(seen, device_screen(call->device), elapsed_ms, uses_points))
        return device_refuse_changed_screen(error);
    return true;
}

bool tool_check_unchanged(ToolCall *call, const Screen *seen, gint64 seen_time, GError **error)
{
    if (!device_refresh(call->device, call->arena, true, error))
        return false;
    if (!compare_with_seen(call, seen, seen_time, error))
        return false;
    return find_elements_again(call, seen, seen_time, error);
}

Point tool_point(const ToolCall *call, const char *x, const char *y)
{
    const double scale = (double)device_screen(call->device)->width / call->picture_width;
    return (Point){rect_coordinate(json_number_value(json_object_get(call->arguments, x)) * scale),
                   rect_coordinate(json_number_value(json_object_get(call->arguments, y)) * scale)};
}

bool tool_check_scope(const ToolCall *call, GError **error)
{
    if (!scope_allows(call->scope, device_screen(call->device)->place))
        return FAULT(error, FAULT_PERMISSION_DENIED,
                     "this screen is outside the task's apps and sites, which are: %s",
                     call->scope);
    return true;
}

/* A page is quick to read, and may have moved during the step's screenshot. A press reads it for
 * itself. */
static bool needs_fresh_page(const ToolCall *call, const Screen *seen)
{
    return seen->kind == SCREEN_WEB && call->element &&
           !(call->tool->traits & (TOOL_STARTS_WITH_PRESS | TOOL_READ_ONLY));
}

/* Typing also goes by the screen from before its press, and has none if the field has the focus. */
static bool is_only_press_on_page(const ToolCall *call, const Screen *seen)
{
    return seen->kind == SCREEN_WEB && (call->tool->traits & TOOL_STARTS_WITH_PRESS) &&
           !(call->tool->traits & TOOL_TYPES);
}

/* The call is about the screen that the model saw, which may be gone by now. */
bool tool_check_screen(ToolCall *call, GError **error)
{
    const Screen *seen = device_screen(call->device);
    const gint64 seen_time = device_screen_time(call->device);
    const bool may_be_held = call->confirm && !call->is_approved;
    const bool is_vital = call->scope || may_be_held || needs_fresh_page(call, seen);
    const bool may_need_read = is_vital || call->is_approved || !is_only_press_on_page(call, seen);
    if (may_need_read && !device_refresh(call->device, call->arena, is_vital, error))
        return false;
    if (call->is_approved && !compare_with_seen(call, seen, seen_time, error))
        return false;
    if (!find_elements_again(call, seen, seen_time, error))
        return false;
    if (may_be_held && hold_find(call).reason)
        return device_refuse_changed_screen(error);
    return tool_check_scope(call, error);
}

static const Tool *find_offered(const ToolCall *call, const char *name)
{
    ScreenKind kind = device_screen(call->device)->kind;
    const Tool *tool = tool_find_on(name, kind);
    if (!tool)
        return NULL;
    if (call->is_from_flow && (tool->traits & TOOL_FLOW_ONLY))
        return tool;
    return tool_is_offered(tool, kind, call->picture_width > 0) ? tool : NULL;
}

bool tool_check(ToolCall *call, const char *name, GError **error)
{
    const Tool *tool = find_offered(call, name);
    if (!tool)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "there is no tool %s here", name);
    if (device_is_blocked(call->device) && !(tool->traits & TOOL_PASSES_DIALOG))
        return FAULT(error, FAULT_ABORTED, "a dialog is open; use %s",
                     tool_name_with(TOOL_ANSWERS_DIALOG));

    /* The scope comes before the arguments, whose errors tell how many elements there are. */
    if (!(tool->traits & TOOL_IGNORES_SCREEN) && !tool_check_scope(call, error))
        return false;
    call->tool = tool;
    return check_arguments(call, tool, error);
}

bool tool_act(ToolCall *call, GError **error)
{
    device_start_action(call->device);
    if (!(call->tool->traits & TOOL_IGNORES_SCREEN) && !tool_check_screen(call, error))
        return false;
    if (call->is_approved)
        device_require_same_screen(call->device);
    Action *action = actions[call->tool - tool_catalog];
    return !action || action(call, error);
}
