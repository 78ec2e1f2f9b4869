/* A step that calls a tool, or scrolls to a target. */
#include "base/text.h"
#include "flow/target_yaml.h"
#include "language/parse_state.h"
#include "language/tool_arguments.h"
#include "skill/wording.h"

static const char *const target_keys[TOOL_MAX_ELEMENTS] = {"target", "to_target"};

/* `scroll_to` is written as a tool that takes one element. */
static const Tool scroll_to = {.name = "scroll_to",
                               .parameters = {{.name = "element", .type = PARAMETER_ELEMENT}}};

static const char *key_of(const Tool *tool, const Parameter *parameter)
{
    if (parameter->type != PARAMETER_ELEMENT)
        return parameter->name;
    return target_keys[parameter != tool_parameter_of_type(tool, PARAMETER_ELEMENT, 0)];
}

static const char *list_keys(Arena *arena, const Tool *tool)
{
    GString *keys = arena_string(arena);
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        g_string_append_printf(keys, "%s, ", key_of(tool, parameter));
    g_string_append(keys, "timeout, optional");
    if (tool_parameter_of_type(tool, PARAMETER_ELEMENT, 0))
        g_string_append(keys, ", " TARGET_AUTHORED_KEYS);
    return keys->str;
}

static YamlNode *new_map(Arena *arena, const YamlNode *place, const char *key)
{
    YamlNode *map = ARENA_NEW(arena, YamlNode, 1);
    *map = (YamlNode){YAML_KIND_MAP, place->line, key, .items = arena_list(arena)};
    return map;
}

static bool is_target_key(const char *key)
{
    g_auto(GStrv) keys = g_strsplit(TARGET_AUTHORED_KEYS, ", ", -1);
    return g_strv_contains((const char *const *)keys, key);
}

/* The long form of `tap: Save`, of `press_key: enter` and of `tap: {role: button, timeout: 9}`: a
 * mapping with a key for each argument. */
static const YamlNode *expand(Arena *arena, const Tool *tool, const YamlNode *node, GError **error)
{
    YamlNode *map = new_map(arena, node, node->key);
    if (node->kind == YAML_KIND_NULL)
        return map;
    if (node->kind != YAML_KIND_MAP && tool->parameters[0].name) {
        YamlNode *entry = ARENA_NEW(arena, YamlNode, 1);
        *entry = *node;
        entry->key = key_of(tool, &tool->parameters[0]);
        g_ptr_array_add(map->items, entry);
        return map;
    }
    if (!yaml_is_map(node, list_keys(arena, tool), error))
        return NULL;
    YamlNode *target = new_map(arena, node, "target");
    for (guint i = 0; i < node->items->len; i++) {
        YamlNode *entry = node->items->pdata[i];
        g_ptr_array_add(is_target_key(entry->key) ? target->items : map->items, entry);
    }
    if (target->items->len == 0)
        return map;
    if (yaml_get(node, "target")) {
        const YamlNode *stray = target->items->pdata[0];
        (void)YAML_FAULT(error, stray,
                         "%s belongs inside the target, as in `target: {label: Save, %s: …}`",
                         stray->key, stray->key);
        return NULL;
    }
    g_ptr_array_add(map->items, target);
    return map;
}

static bool check_required(Arena *arena, const Tool *tool, const YamlNode *map, GError **error)
{
    GString *example = arena_string(arena);
    const char *missing = NULL;
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        const char *key = key_of(tool, parameter);
        if (parameter->optional)
            continue;
        g_string_append_printf(example, "%s%s: …", example->len ? ", " : "", key);
        if (!missing && !yaml_get(map, key))
            missing = key;
    }
    if (!missing)
        return true;
    return YAML_FAULT(error, map, "%s lacks its %s; write `%s: {%s}`", tool->name, missing,
                      tool->name, example->str);
}

/* A screen must not be able to choose a file, an app or a site. */
static bool check_read_text_use(Arena *arena, const Parameter *parameter, const YamlNode *node,
                                const Values *values, GError **error)
{
    if (!values_bring_read_text(values, node->text))
        return true;
    if (parameter->type == PARAMETER_INPUT && !parameter->names_file)
        return true;
    if (!g_str_equal(parameter->name, "url"))
        return YAML_FAULT(error, node, "%s cannot use a text that was read from a screen",
                          parameter->name);
    if (g_regex_match_simple("\\A[^/?]+://[^/?]*/",
                             wording_fill(arena, node->text, values->authored), 0, 0))
        return true;
    return YAML_FAULT(error, node,
                      "a text that was read from a screen can only follow a URL's host and a /");
}

static bool read_argument(json_t *templates, Arena *arena, const Parameter *parameter,
                          const YamlNode *node, const Values *values, GError **error)
{
    const char *text = NULL;
    if (!parse_text(&text, node, error))
        return false;
    if (!parameter->may_be_empty && !text_trim(arena, wording_fill(arena, text, values->plain)))
        return YAML_FAULT(error, node, "%s is empty", parameter->name);
    json_object_set_new(templates, parameter->name, json_string(text));
    return check_read_text_use(arena, parameter, node, values, error);
}

static bool read_parameters(Statement *statement, Arena *arena, const Tool *tool,
                            const YamlNode *map, const Values *values, GError **error)
{
    json_t *templates = json_doc_adopt(arena, json_object());
    statement->templates = templates;
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++) {
        const YamlNode *node = yaml_get(map, parameter->name);
        if (node && parameter->type != PARAMETER_ELEMENT &&
            !read_argument(templates, arena, parameter, node, values, error))
            return false;
    }
    for (int i = 0; i < TOOL_MAX_ELEMENTS; i++) {
        const YamlNode *node = yaml_get(map, target_keys[i]);
        if (!node)
            continue;
        statement->targets[i] = target_yaml_read_authored(arena, node, values->plain, error);
        if (!statement->targets[i])
            return false;
    }
    return true;
}

/* Whether the device has it is checked once the device is known. */
static bool check_some_platform(const Statement *statement, GError **error)
{
    g_autoptr(GError) cause = NULL;
    for (ScreenKind kind = SCREEN_ANDROID; kind <= SCREEN_WEB; kind++) {
        if (!statement_is_for(statement, kind) ||
            (cause && !tool_find_on(statement->keyword, kind)))
            continue;
        g_clear_error(&cause);
        if (tool_arguments_check(statement, kind, &cause))
            return true;
    }
    return !cause || fault_pass(error, &cause);
}

bool parse_tool(Statement *statement, const Block *block, const YamlNode *node, GError **error)
{
    Arena *arena = block->parser->arena;
    const bool is_tool = statement->kind == STATEMENT_TOOL;
    const Tool *tool = is_tool ? tool_find(statement->keyword) : &scroll_to;
    const YamlNode *map = expand(arena, tool, node, error);
    if (!map || !check_required(arena, tool, map, error))
        return false;
    Values values;
    if (!parse_variables_used(&values, statement, block, map, error))
        return false;
    if (!read_parameters(statement, arena, tool, map, &values, error))
        return false;
    if (!yaml_read_number(&statement->timeout_seconds, yaml_get(map, "timeout"), 0,
                          CHECK_LONGEST_TIMEOUT_SECONDS, error))
        return false;
    if (!yaml_read_flag(&statement->is_optional, yaml_get(map, "optional"), error))
        return false;
    if (!is_tool)
        return true;
    statement->sample_arguments = tool_arguments_fill(arena, statement, &values);
    return check_some_platform(statement, error) || yaml_locate(node, error);
}
