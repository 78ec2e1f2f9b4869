#include "actions/hold.h"

#include "actions/reach.h"
#include "tools/request.h"

#include <string.h>

const char *hold_name_element(Arena *arena, const ScreenElement *element)
{
    const ScreenElement name = {.role = element->role, .label = element->label};
    return screen_render_element(arena, &name);
}

Hold hold_because(const ToolCall *call, const char *reason)
{
    return (Hold){reason, reach_main_target(call)};
}

/* A tool's name also covers its form with a point, and press_key any other way to press Enter. NULL
 * if the list has none of them. */
static const char *find_listed_tool(const ToolCall *call)
{
    const char *name = call->tool->name;
    if (confirm_list_has_tool(call->confirm, name))
        return name;
    if (g_str_has_suffix(name, "_point")) {
        const char *plain = arena_copy(call->arena, name, strlen(name) - strlen("_point"));
        if (confirm_list_has_tool(call->confirm, plain))
            return plain;
    }
    if (reach_presses_enter(call) && confirm_list_has_tool(call->confirm, "press_key"))
        return "press_key";
    return NULL;
}

/* NULL if the element is not held. */
static const char *explain_element(const ToolCall *call, const ScreenElement *element)
{
    Arena *arena = call->arena;
    const char *name = hold_name_element(arena, element);
    const char *label = element->whole_label ? element->whole_label : element->label;
    const char *entry = confirm_list_match(arena, call->confirm, label);
    if (entry)
        return arena_printf(arena, "%s matches %s", name, screen_quote(arena, entry));
    if (call->irreversible_targets &&
        g_ptr_array_find_with_equal_func(call->irreversible_targets, name, g_str_equal, NULL))
        return arena_printf(arena, "an earlier action on %s was marked as irreversible", name);
    return NULL;
}

static Hold find_among(const ToolCall *call, const GPtrArray *elements)
{
    for (guint i = 0; i < elements->len; i++) {
        const char *reason = explain_element(call, elements->pdata[i]);
        if (reason)
            return (Hold){reason, elements->pdata[i]};
    }
    return (Hold){0};
}

/* An option is a label too, though the list does not show it as an element. */
static Hold find_option(const ToolCall *call)
{
    if (call->tool->traits & TOOL_TYPES)
        return (Hold){0};
    Arena *arena = call->arena;
    const char *option = tool_read_input(call->tool->name, call->arguments);
    const char *entry = confirm_list_match(arena, call->confirm, option);
    if (!entry)
        return (Hold){0};
    return hold_because(call, arena_printf(arena, "%s matches %s", screen_quote(arena, option),
                                           screen_quote(arena, entry)));
}

Hold hold_find(const ToolCall *call)
{
    if (!call->confirm || (call->tool->traits & TOOL_NEEDS_NO_DEVICE))
        return (Hold){0};
    const Hold by_label = find_among(call, reach_of_call(call));
    if (by_label.reason)
        return by_label;
    const char *tool = find_listed_tool(call);
    if (tool)
        return hold_because(call, arena_printf(call->arena, "the tool %s is listed", tool));
    return find_option(call);
}

Hold hold_find_for_enter(const ToolCall *call)
{
    if (!call->confirm)
        return (Hold){0};
    return find_among(call, reach_of_enter(call));
}
