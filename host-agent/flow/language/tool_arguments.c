#include "language/tool_arguments.h"

#include "base/text.h"
#include "skill/wording.h"

#include <string.h>

static json_t *convert(Arena *arena, const Parameter *parameter, const char *text)
{
    const char *trimmed = text_trim(arena, text);
    if (parameter->type == PARAMETER_INPUT || !trimmed)
        return json_string(text);
    if (parameter->choices)
        return json_string(arena_adopt(arena, g_ascii_strdown(trimmed, -1), g_free));
    if (parameter->type == PARAMETER_TEXT)
        return json_string(trimmed);

    bool flag = false;
    if (parameter->type == PARAMETER_BOOLEAN &&
        yaml_read_flag(&flag, &(YamlNode){YAML_KIND_TEXT, .key = "", .text = trimmed}, NULL))
        return json_boolean(flag);
    json_t *number = json_doc_parse(arena, trimmed, strlen(trimmed), NULL);
    return json_is_number(number) ? json_incref(number) : json_string(text);
}

json_t *tool_arguments_fill(Arena *arena, const Statement *statement, const Values *values)
{
    json_t *arguments = json_doc_adopt(arena, json_object());
    for (const Parameter *parameter = tool_find(statement->keyword)->parameters; parameter->name;
         parameter++) {
        const char *template = json_doc_text(statement->templates, parameter->name);
        if (!template)
            continue;
        const json_t *texts = g_str_equal(parameter->name, "url") ? values->for_url : values->plain;
        json_object_set_new(arguments, parameter->name,
                            convert(arena, parameter, wording_fill(arena, template, texts)));
    }
    return arguments;
}

bool tool_arguments_check(const Statement *statement, ScreenKind kind, GError **error)
{
    const Tool *tool = tool_find_on(statement->keyword, kind);
    if (!tool)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "there is no %s on %s", statement->keyword,
                     flow_platform_name(kind));
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        const json_t *value = json_object_get(statement->sample_arguments, parameter->name);
        if (parameter->type != PARAMETER_ELEMENT &&
            !tool_check_argument(tool, parameter, value, error))
            return false;
    }
    return true;
}

const char *tool_arguments_secrets(Arena *arena, const Statement *statement, const Values *values)
{
    for (const Parameter *parameter = tool_find(statement->keyword)->parameters; parameter->name;
         parameter++) {
        const char *template = json_doc_text(statement->templates, parameter->name);
        if (!template || !parameter->may_hold_secret)
            continue;
        const char *authored = wording_fill(arena, template, values->authored);
        if (strstr(authored, "{{secret:") && values_forge_secret(values, template))
            return NULL;
        return authored;
    }
    return "";
}
