#include "flow/steps.h"

#include "base/fault.h"
#include "skill/wording.h"
#include "tools/catalog.h"

#include <string.h>

#define INVALID(error, ...) FAULT(error, FAULT_INVALID_ARGUMENT, __VA_ARGS__)

static json_t *parse(Arena *arena, const char *json)
{
    return json ? json_doc_parse(arena, json, strlen(json), NULL) : NULL;
}

json_t *flow_arguments(Arena *arena, const FlowStep *step, const json_t *values)
{
    json_t *arguments = json_doc_adopt(arena, json_object());
    json_object_update(arguments, parse(arena, step->arguments_json));
    const char *name;
    json_t *templates = parse(arena, step->template_json), *template;
    json_object_foreach(templates, name, template)
    {
        const char *text = wording_fill(arena, json_string_value(template), values);
        json_object_set_new(arguments, name, text ? json_string(text) : json_incref(template));
    }
    for (int i = 0; i < TOOL_MAX_ELEMENTS; i++) {
        const Parameter *element =
            tool_parameter_of_type(tool_find(step->tool_name), PARAMETER_ELEMENT, i);
        if (element)
            json_object_del(arguments, element->name);
    }
    return arguments;
}

static Platforms platforms_of(Pb__Platform platform)
{
    switch (platform) {
    case PB__PLATFORM__PLATFORM_ANDROID:
        return ON_ANDROID;
    case PB__PLATFORM__PLATFORM_IOS:
        return ON_IOS;
    case PB__PLATFORM__PLATFORM_WEB:
        return ON_WEB;
    default:
        return ON_ALL;
    }
}

static bool check_target(const Pb__Target *target, const FlowStep *step, const Tool *tool,
                         int index, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *key = index == 0 ? "target" : "to_target";
    const Parameter *element = tool_parameter_of_type(tool, PARAMETER_ELEMENT, index);
    if (!element)
        return !target || INVALID(error, "%s takes no %s", tool->name, key);
    const bool was_named = json_object_get(parse(arena, step->arguments_json), element->name);
    if (!target && (was_named || !element->optional))
        return INVALID(error, "%s needs a %s", tool->name, key);
    return true;
}

static bool check_call(const FlowStep *step, const Tool *tool, GError **error)
{
    if (!check_target(step->target, step, tool, 0, error))
        return false;
    if (!check_target(step->to_target, step, tool, 1, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    const json_t *arguments = flow_arguments(arena, step, NULL);
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        const json_t *value = json_object_get(arguments, parameter->name);
        if (parameter->type != PARAMETER_ELEMENT &&
            !tool_check_argument(tool, parameter, value, error))
            return false;
    }
    return true;
}

bool flow_check_step(const FlowStep *step, Pb__Platform platform, GError **error)
{
    /* The model supplies a judged step's arguments. */
    const bool is_judged = step->judged && tool_find(step->tool_name);
    if (skill_step_reads(step) ||
        (is_judged && !tool_has(step->tool_name, TOOL_ENDS_TASK | TOOL_FLOW_ONLY)))
        return true;

    g_autoptr(GError) cause = NULL;
    g_autoptr(GString) others = g_string_new(NULL);
    for (const Tool *tool = tool_catalog; tool->name; tool++) {
        if (!(tool->platforms & platforms_of(platform)) ||
            (tool->traits & (TOOL_NEEDS_NO_DEVICE | TOOL_NEEDS_PICTURE | TOOL_FLOW_ONLY)))
            continue;
        if (g_str_equal(tool->name, step->tool_name) &&
            check_call(step, tool, cause ? NULL : &cause))
            return true;
        if (!g_str_has_suffix(others->str, tool->name))
            g_string_append_printf(others, "%s%s", others->len ? ", " : "", tool->name);
    }
    if (cause)
        return fault_pass(error, &cause);
    return INVALID(error, "a skill has no tool \"%.40s\" here; there are %s", step->tool_name,
                   others->str);
}

bool flow_check(const Skill *skill, Pb__Platform platform, GError **error)
{
    for (size_t i = 0; i < skill->n_steps; i++) {
        if (!flow_check_step(skill->steps[i], platform, error)) {
            g_prefix_error(error, "step %zu: ", i + 1);
            return false;
        }
    }
    return true;
}

json_t *flow_values(Arena *arena, const Skill *skill, const json_t *given, GError **error)
{
    json_t *values = skill_examples(arena, skill), *value;
    const char *name;
    json_object_foreach((json_t *)given, name, value)
    {
        if (!json_object_get(values, name))
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                              "the skill has no parameter \"%s\"; its goal is: %s", name,
                              skill->wording);
        json_object_set(values, name, value);
    }
    json_object_foreach(values, name, value)
    {
        if (json_string_length(value) == 0)
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "the parameter %s needs a value",
                              name);
    }
    return values;
}

const char *flow_typed_texts(Arena *arena, const Skill *skill)
{
    GString *texts = arena_string(arena);
    for (size_t i = 0; i < skill->n_steps; i++) {
        const FlowStep *step = skill->steps[i];
        const Parameter *input =
            tool_parameter_of_type(tool_find(step->tool_name), PARAMETER_INPUT, 0);
        if (!input || !input->may_hold_secret)
            continue;
        const char *text = json_doc_text(flow_arguments(arena, step, NULL), input->name);
        if (text)
            g_string_append_printf(texts, "%s\n", text);
    }
    return texts->str;
}
