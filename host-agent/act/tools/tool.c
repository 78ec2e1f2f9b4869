#include "base/fault.h"
#include "message/message.h"
#include "screen_diff/screen_diff.h"
#include "tools/table.h"

static const char *const type_names[] = {
    [PARAMETER_INTEGER] = "integer",
    [PARAMETER_TEXT] = "string",
    [PARAMETER_BOOLEAN] = "boolean",
};

/* The system prompt explains these once, for all tools. */
static const Parameter reflections[] = {
    {.name = "purpose", .type = PARAMETER_TEXT},
    {.name = "expected_outcome", .type = PARAMETER_TEXT},
    {0},
};
static const Parameter verdict[] = {
    {.name = TOOL_VERDICT,
     .type = PARAMETER_TEXT,
     .choices = (const char *const[]){"met", "not_met", "unknown", NULL},
     .optional = true},
    {0},
};

static bool is_offered(const Tool *tool, ScreenKind kind, bool with_picture)
{
    return (tool->platforms & 1 << kind) && (with_picture || !tool->needs_picture);
}

static void declare(json_t *schema, const Parameter *parameters)
{
    for (const Parameter *parameter = parameters; parameter->name; parameter++) {
        json_t *choices = parameter->choices ? json_array() : NULL;
        for (size_t i = 0; choices && parameter->choices[i]; i++)
            json_array_append_new(choices, json_string(parameter->choices[i]));
        json_t *property = json_pack("{ss ss* so* so*}", "type", type_names[parameter->type],
                                     "description", parameter->description, "enum", choices,
                                     "minLength", parameter->may_be_empty ? json_integer(0) : NULL);
        json_object_set_new(json_object_get(schema, "properties"), parameter->name, property);
        if (!parameter->optional)
            json_array_append_new(json_object_get(schema, "required"),
                                  json_string(parameter->name));
    }
}

static Pb__Tool *describe(Arena *arena, const Tool *tool)
{
    json_t *schema = json_doc_adopt(
        arena, json_pack("{ss s{} s[]}", "type", "object", "properties", "required"));
    declare(schema, tool->parameters);
    if (!g_str_equal(tool->name, TOOL_FINISH))
        declare(schema, reflections);
    declare(schema, verdict);

    Pb__Tool *described = message_new(arena, &pb__tool__descriptor);
    described->name = tool->name;
    described->description = tool->description;
    described->input_schema_json = json_doc_dump(arena, schema);
    return described;
}

void tool_offer(Pb__PlanRequest *request, Arena *arena, ScreenKind kind, bool with_picture)
{
    GPtrArray *tools = arena_list(arena);
    for (const Tool *tool = tool_table; tool->name; tool++) {
        if (is_offered(tool, kind, with_picture))
            g_ptr_array_add(tools, describe(arena, tool));
    }
    MESSAGE_SET_LIST(request, tools, tools);
}

static bool fits(const Parameter *parameter, const json_t *value)
{
    if (!value)
        return parameter->optional;
    if (parameter->type != PARAMETER_TEXT)
        return parameter->type == PARAMETER_INTEGER ? json_is_integer(value)
                                                    : json_is_boolean(value);
    return json_is_string(value) &&
           (!parameter->choices || g_strv_contains(parameter->choices, json_string_value(value)));
}

const Parameter *tool_parameter(const Tool *tool, const char *name)
{
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        if (g_str_equal(parameter->name, name))
            return parameter;
    }
    return NULL;
}

bool tool_check_argument(const Tool *tool, const Parameter *parameter, const json_t *value,
                         GError **error)
{
    if (fits(parameter, value))
        return true;
    g_autofree char *choices =
        parameter->choices ? g_strjoinv(", ", (char **)parameter->choices) : NULL;
    return FAULT(error, FAULT_INVALID_ARGUMENT, "%s needs a valid %s (%s)", tool->name,
                 parameter->name, choices ? choices : type_names[parameter->type]);
}

/* The planner has checked these too, but it may be on another machine. */
static bool check_arguments(ToolCall *call, const Tool *tool, GError **error)
{
    const Screen *screen = device_screen(call->device);
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        const json_t *value = json_object_get(call->arguments, parameter->name);
        if (!tool_check_argument(tool, parameter, value, error))
            return false;
        if (value && g_str_equal(parameter->name, "element") &&
            !(call->element = screen_element(screen, json_integer_value(value))))
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "element %" JSON_INTEGER_FORMAT " is not on the screen, which has %d",
                         json_integer_value(value), screen->count);
    }
    return true;
}

/* The call is about the screen that the model saw, which may be gone by now. */
static bool catch_up(ToolCall *call, GError **error)
{
    const Screen *seen = device_screen(call->device);
    if (!device_refresh(call->device, call->arena, call->scope != NULL, error))
        return false;
    const Screen *now = device_screen(call->device);
    if (!call->element || screen_equal(seen, now))
        return true;
    const ScreenElement *element = g_strcmp0(seen->place, now->place) == 0
                                       ? screen_diff_find_element(seen, call->element, now)
                                       : NULL;
    if (!element)
        return FAULT(error, FAULT_ABORTED,
                     "the screen changed before the action, so it was not done");
    call->element = element;
    return true;
}

bool tool_check_scope(const ToolCall *call, GError **error)
{
    return scope_allows(call->scope, device_screen(call->device)->place) ||
           FAULT(error, FAULT_PERMISSION_DENIED,
                 "this screen is outside the task's apps and sites, which are: %s", call->scope);
}

bool tool_check_screen(ToolCall *call, GError **error)
{
    return catch_up(call, error) && tool_check_scope(call, error);
}

bool tool_perform(ToolCall *call, const char *name, GError **error)
{
    ScreenKind kind = device_screen(call->device)->kind;
    const Tool *tool = tool_table;
    while (tool->name &&
           !(g_str_equal(tool->name, name) && is_offered(tool, kind, call->picture_width > 0)))
        tool++;
    if (!tool->name)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "there is no tool %s here", name);
    if (device_is_blocked(call->device) && !tool->passes_dialog)
        return FAULT(error, FAULT_ABORTED, "a dialog is open; use answer_dialog");
    /* Before the arguments, whose errors tell how many elements there are. */
    if (!tool->ignores_screen && !tool_check_scope(call, error))
        return false;
    return check_arguments(call, tool, error) &&
           (tool->ignores_screen || tool_check_screen(call, error)) &&
           (!tool->perform || tool->perform(call, error));
}
