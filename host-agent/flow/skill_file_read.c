#include "event/event.h"
#include "flow/check_list.h"
#include "flow/check_yaml.h"
#include "flow/skill_file.h"
#include "flow/steps.h"
#include "flow/target_yaml.h"
#include "message/message.h"
#include "skill/format.h"
#include "skill/wording.h"
#include "tools/catalog.h"

/* Adds to `signs`. */
static bool read_signs(GPtrArray *signs, Arena *arena, const Skill *skill, const YamlNode *list,
                       bool step_has_target, GError **error)
{
    const json_t *variables = skill_variables(arena, skill);
    const CheckPlace place = step_has_target ? CHECK_OF_STEP_ON_TARGET : CHECK_OF_SKILL;
    const GPtrArray *items = yaml_items(arena, list);
    for (guint i = 0; i < items->len; i++) {
        Pb__Sign *sign = check_yaml_read(arena, items->pdata[i], variables, place, error);
        if (!sign)
            return false;
        gint64 timeout = 0;
        if (!yaml_read_number(&timeout, yaml_get(items->pdata[i], "timeout"), 1,
                              CHECK_LONGEST_TIMEOUT_SECONDS, error))
            return false;
        sign->timeout_seconds = (guint32)timeout;
        g_ptr_array_add(signs, sign);
    }
    return true;
}

static bool read_final_signs(Skill *skill, Arena *arena, const YamlNode *list, GError **error)
{
    GPtrArray *signs = arena_list(arena);
    if (!read_signs(signs, arena, skill, list, false, error))
        return false;
    MESSAGE_SET_LIST(skill, final_signs, signs);
    return true;
}

/* A new reference, of the type that the tool takes. */
static json_t *read_argument(const Tool *tool, const YamlNode *entry, GError **error)
{
    const Parameter *parameter = tool_parameter(tool, entry->key);
    const char *text = NULL;
    gint64 number = 0;
    bool flag = false;
    if (!parameter) {
        (void)YAML_FAULT(error, entry, "%s has no argument \"%.40s\"", tool->name, entry->key);
        return NULL;
    }
    if (parameter->type == PARAMETER_BOOLEAN)
        return yaml_read_flag(&flag, entry, error) ? json_boolean(flag) : NULL;
    if (parameter->type == PARAMETER_INTEGER || parameter->type == PARAMETER_ELEMENT)
        return yaml_read_number(&number, entry, 0, G_MAXINT32, error) ? json_integer(number) : NULL;
    return yaml_read_text(&text, entry, error) ? json_string(text) : NULL;
}

static bool read_arguments(FlowStep *step, Arena *arena, const Skill *skill, const YamlNode *node,
                           GError **error)
{
    static const Tool read = {SKILL_READ, .parameters = {{"pattern", .type = PARAMETER_TEXT}}};
    const Tool *tool = skill_step_reads(step) ? &read : tool_find(step->tool_name);
    if (!yaml_is_map(node, NULL, error))
        return false;
    json_t *recorded = json_doc_adopt(arena, json_object());
    json_t *templates = json_doc_adopt(arena, json_object());
    for (guint i = 0; node && tool && i < node->items->len; i++) {
        const YamlNode *entry = node->items->pdata[i];
        json_t *value = json_doc_adopt(arena, read_argument(tool, entry, error));
        if (!value)
            return false;
        const char *text = json_string_value(value);
        if (wording_names(arena, text)->len > 0) {
            json_object_set(templates, entry->key, value);
            value = json_doc_adopt(
                arena, json_string(wording_fill(arena, text, skill_examples(arena, skill))));
        }
        json_object_set(recorded, entry->key, value);
    }
    step->arguments_json = json_doc_dump(arena, recorded);
    step->template_json = json_object_size(templates) > 0 ? json_doc_dump(arena, templates) : NULL;
    return true;
}

static bool read_list_hint(FlowStep *step, Arena *arena, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    if (!yaml_is_map(node, "test_id, number, horizontal", error))
        return false;
    gint64 number = 1;
    bool is_horizontal = false;
    if (!yaml_read_number(&number, yaml_get(node, "number"), 1, G_MAXINT32, error))
        return false;
    if (!yaml_read_flag(&is_horizontal, yaml_get(node, "horizontal"), error))
        return false;
    step->list = message_new(arena, &pb__list_hint__descriptor);
    step->list->number = (guint32)number;
    step->list->horizontal = is_horizontal;
    return check_yaml_read_trimmed(&step->list->test_id, arena, yaml_get(node, "test_id"), error);
}

/* Where the step is done, and on what. */
static bool read_step_place(FlowStep *step, Arena *arena, const YamlNode *node, GError **error)
{
    if (!check_yaml_read_trimmed(&step->page, arena, yaml_get(node, "page"), error))
        return false;
    if (!target_yaml_read_learned(&step->target, arena, yaml_get(node, "target"), error))
        return false;
    if (!target_yaml_read_learned(&step->to_target, arena, yaml_get(node, "to_target"), error))
        return false;
    return read_list_hint(step, arena, yaml_get(node, "list"), error);
}

/* What the model is told about the step, and whether it is asked each time. */
static bool read_step_intent(FlowStep *step, Arena *arena, const YamlNode *node, GError **error)
{
    bool is_judged = false;
    if (!yaml_read_flag(&is_judged, yaml_get(node, "judged"), error))
        return false;
    step->judged = is_judged;
    bool is_irreversible = false;
    if (!yaml_read_flag(&is_irreversible, yaml_get(node, "irreversible"), error))
        return false;
    step->irreversible = is_irreversible;
    if (!check_yaml_read_trimmed(&step->purpose, arena, yaml_get_filled(node, "purpose"), error))
        return false;
    return check_yaml_read_trimmed(&step->expected_outcome, arena,
                                   yaml_get_filled(node, "expected_outcome"), error);
}

/* `step` is the last of the skill's steps so far. */
static bool read_step(FlowStep *step, Arena *arena, const Skill *skill, const YamlNode *node,
                      GError **error)
{
    if (!yaml_is_map(
            node,
            "tool, judged, irreversible, page, target, to_target, list, arguments, purpose, "
            "expected_outcome, signs",
            error))
        return false;
    if (!yaml_get(node, "tool"))
        return YAML_FAULT(error, node, "a step needs a tool, such as tap");
    if (!check_yaml_read_keyword(&step->tool_name, arena, yaml_get(node, "tool"), error))
        return false;
    if (!read_step_place(step, arena, node, error))
        return false;
    if (!read_arguments(step, arena, skill, yaml_get_filled(node, "arguments"), error))
        return false;
    if (!read_step_intent(step, arena, node, error))
        return false;

    GPtrArray *signs = arena_list(arena);
    if (!read_signs(signs, arena, skill, yaml_get(node, "signs"), step->target != NULL, error))
        return false;
    MESSAGE_SET_LIST(step, signs, signs);
    if (!skill_check_step(skill, step, error) || !flow_check_step(step, skill->platform, error))
        return yaml_locate(node, error);
    return true;
}

static bool read_steps(Skill *skill, Arena *arena, const YamlNode *list, GError **error)
{
    const GPtrArray *items = yaml_items(arena, list);
    skill->steps = ARENA_NEW(arena, FlowStep *, items->len);
    for (guint i = 0; i < items->len; i++) {
        FlowStep *step = message_new(arena, &pb__flow_step__descriptor);
        skill->steps[skill->n_steps++] = step;
        if (!read_step(step, arena, skill, items->pdata[i], error))
            return false;
    }
    return true;
}

static bool read_goal(Skill *skill, Arena *arena, const YamlNode *root, GError **error)
{
    const YamlNode *goal = yaml_get(root, "goal"), *declared = yaml_get_filled(root, "parameters");
    if (!goal)
        return YAML_FAULT(error, root, "a skill needs a goal");
    if (!check_yaml_read_trimmed(&skill->wording, arena, goal, error))
        return false;
    if (!yaml_is_map(declared, NULL, error))
        return false;
    GPtrArray *parameters = arena_list(arena);
    for (guint i = 0; declared && i < declared->items->len; i++) {
        const YamlNode *entry = declared->items->pdata[i];
        Pb__SkillParameter *parameter = message_new(arena, &pb__skill_parameter__descriptor);
        parameter->name = entry->key;
        if (entry->kind != YAML_KIND_NULL && !yaml_read_text(&parameter->example, entry, error))
            return false;
        g_ptr_array_add(parameters, parameter);
    }
    MESSAGE_SET_LIST(skill, parameters, parameters);
    skill->goal = wording_fill(arena, skill->wording, skill_examples(arena, skill));
    if (!skill_check_parameters(skill, error) || !event_check_goal(arena, skill->wording, error))
        return yaml_locate(goal, error);
    return true;
}

static bool read_place(Skill *skill, Arena *arena, const YamlNode *root, GError **error)
{
    const YamlNode *platform = yaml_get_filled(root, "platform"), *id = yaml_get_filled(root, "id");
    const char *name = "";
    if (!check_yaml_read_keyword(&name, arena, platform, error) ||
        !check_yaml_read_trimmed(&skill->app, arena, yaml_get_filled(root, "app"), error) ||
        !check_yaml_read_trimmed(&skill->start, arena, yaml_get_filled(root, "start"), error) ||
        !check_yaml_read_trimmed(&skill->skill_id, arena, id, error))
        return false;
    if (id && !event_check_id(skill->skill_id, error)) {
        g_prefix_error(error, "id ");
        return yaml_locate(id, error);
    }
    skill->platform = message_enum_value(&pb__platform__descriptor, name);
    if (platform && !skill->platform)
        return YAML_FAULT(error, platform, "platform must be android, ios or web");
    return true;
}

static bool read_answer(Skill *skill, Arena *arena, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    skill->answer = message_new(arena, &pb__answer__descriptor);
    if (!yaml_read_text(&skill->answer->pattern, node, error))
        return false;
    if (g_str_equal(skill->answer->pattern, "model"))
        skill->answer->pattern = NULL;
    return skill_check_answer(skill, error) || yaml_locate(node, error);
}

static bool read_skill(Skill *skill, Arena *arena, const YamlNode *root, GError **error)
{
    if (!yaml_check_format(root, SKILL_NEWEST_FORMAT, error))
        return false;
    if (!yaml_is_map(root,
                     "format, goal, parameters, id, platform, app, start, steps, finally, answer",
                     error))
        return false;
    if (!read_goal(skill, arena, root, error))
        return false;
    if (!read_place(skill, arena, root, error))
        return false;
    if (!read_steps(skill, arena, yaml_get(root, "steps"), error))
        return false;
    if (!read_final_signs(skill, arena, yaml_get(root, "finally"), error))
        return false;
    if (!read_answer(skill, arena, yaml_get(root, "answer"), error))
        return false;
    if (!skill_complete(skill, arena, error))
        return yaml_locate(root, error);
    return true;
}

Skill *skill_file_parse(Arena *arena, const char *text, GError **error)
{
    const YamlNode *root = yaml_parse(arena, text, error);
    if (!root)
        return NULL;
    Skill *skill = message_new(arena, &pb__skill__descriptor);
    return read_skill(skill, arena, root, error) ? skill : NULL;
}
