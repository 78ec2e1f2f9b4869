#include "tools/catalog.h"

#include "base/fault.h"

#define ELEMENT(called) .name = (called), .type = PARAMETER_ELEMENT
#define INTEGER(called) .name = (called), .type = PARAMETER_INTEGER
#define NUMBER(called) .name = (called), .type = PARAMETER_NUMBER
#define BOOLEAN(called) .name = (called), .type = PARAMETER_BOOLEAN
#define TEXT(called) .name = (called), .type = PARAMETER_TEXT
#define INPUT(called) .name = (called), .type = PARAMETER_INPUT
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define DIRECTION TEXT("direction"), CHOICES("up", "down", "left", "right")
#define OPTIONAL_APP TEXT("app"), .description = "The task's app by default.", .optional = true
// clang-format off
#define NO_PARAMETERS {0}
// clang-format on

#define HOST_TRAITS \
    (TOOL_NEEDS_NO_DEVICE | TOOL_READ_ONLY | TOOL_IGNORES_SCREEN | TOOL_PASSES_DIALOG)

#define DEVICE_STEP_TRAITS (TOOL_FLOW_ONLY | TOOL_IGNORES_SCREEN | TOOL_WORKS_ANYWHERE)

#define DEVICE_TOOL(name, description, platforms, traits, ...) \
    {#name, description, platforms, traits, {__VA_ARGS__}},
#define HOST_TOOL(name, description, platforms, traits, ...) \
    {#name, description, platforms, (traits) | HOST_TRAITS, {__VA_ARGS__}},

const Tool tool_catalog[] = {
#include "tools/catalog.def"
    {0},
};

const Tool *tool_find(const char *name)
{
    for (const Tool *tool = tool_catalog; tool->name; tool++) {
        if (g_strcmp0(tool->name, name) == 0)
            return tool;
    }
    return NULL;
}

const Tool *tool_find_on(const char *name, ScreenKind kind)
{
    for (const Tool *tool = tool_catalog; tool->name; tool++) {
        if (g_strcmp0(tool->name, name) == 0 && (tool->platforms & 1 << kind))
            return tool;
    }
    return NULL;
}

bool tool_has(const char *name, ToolTraits traits)
{
    const Tool *tool = tool_find(name);
    return tool && (tool->traits & traits);
}

const char *tool_name_with(ToolTraits trait)
{
    const Tool *tool = tool_catalog;
    while (tool->name && !(tool->traits & trait))
        tool++;
    return tool->name;
}

bool tool_is_offered(const Tool *tool, ScreenKind kind, bool with_picture)
{
    if (!(tool->platforms & 1 << kind) || (tool->traits & TOOL_FLOW_ONLY))
        return false;
    return with_picture || !(tool->traits & TOOL_NEEDS_PICTURE);
}

const Parameter *tool_parameter(const Tool *tool, const char *name)
{
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        if (g_str_equal(parameter->name, name))
            return parameter;
    }
    return NULL;
}

const Parameter *tool_file_parameter(const Tool *tool)
{
    for (int i = 0; tool && tool->parameters[i].name; i++) {
        if (tool->parameters[i].names_file)
            return &tool->parameters[i];
    }
    return NULL;
}

const Parameter *tool_parameter_of_type(const Tool *tool, ParameterType type, int index)
{
    if (!tool)
        return NULL;
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        if (parameter->type == type && index-- == 0)
            return parameter;
    }
    return NULL;
}

const json_t *tool_argument_of_type(const char *name, const json_t *arguments, ParameterType type,
                                    int index)
{
    const Parameter *parameter = tool_parameter_of_type(tool_find(name), type, index);
    return parameter ? json_object_get(arguments, parameter->name) : NULL;
}

const char *tool_json_type(ParameterType type)
{
    static const char *const names[] = {
        [PARAMETER_ELEMENT] = "integer", [PARAMETER_INTEGER] = "integer",
        [PARAMETER_BOOLEAN] = "boolean", [PARAMETER_TEXT] = "string",
        [PARAMETER_INPUT] = "string",    [PARAMETER_NUMBER] = "number",
    };
    return names[type];
}

static bool is_valid(const Parameter *parameter, const json_t *value)
{
    if (!value)
        return parameter->optional;
    if (parameter->type == PARAMETER_ELEMENT || parameter->type == PARAMETER_INTEGER)
        return json_is_integer(value);
    if (parameter->type == PARAMETER_NUMBER)
        return json_is_number(value) && ABS(json_number_value(value)) <= parameter->limit;
    if (parameter->type == PARAMETER_BOOLEAN)
        return json_is_boolean(value);
    if (!json_is_string(value))
        return false;
    return !parameter->choices || g_strv_contains(parameter->choices, json_string_value(value));
}

bool tool_check_argument(const Tool *tool, const Parameter *parameter, const json_t *value,
                         GError **error)
{
    if (is_valid(parameter, value))
        return true;
    if (parameter->type == PARAMETER_NUMBER)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s needs a valid %s (a number from %d to %d)",
                     tool->name, parameter->name, -parameter->limit, parameter->limit);
    g_autofree char *choices =
        parameter->choices ? g_strjoinv(", ", (char **)parameter->choices) : NULL;
    return FAULT(error, FAULT_INVALID_ARGUMENT, "%s needs a valid %s (%s)", tool->name,
                 parameter->name, choices ? choices : tool_json_type(parameter->type));
}

gint64 tool_wait_seconds(const json_t *arguments)
{
    enum { DEFAULT_SECONDS = 5, LONGEST_SECONDS = 60 };
    const double seconds = json_number_value(json_object_get(arguments, "seconds"));
    return seconds > 0 ? (gint64)MIN(seconds, LONGEST_SECONDS) : DEFAULT_SECONDS;
}
