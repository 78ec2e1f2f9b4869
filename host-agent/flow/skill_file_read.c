#include "base/text.h"
#include "event/event.h"
#include "flow/check.h"
#include "flow/skill_file.h"
#include "flow/steps.h"
#include "message/message.h"
#include "screen/screen.h"
#include "skill/wording.h"
#include "tools/catalog.h"

#define ROLES                                                                                    \
    "button, canvas, checkbox, dialog, field, frame, heading, image, item, link, list, option, " \
    "picker, progress, radio, row, select, slider, switch, tab, text"

/* A text that is compared with a screen's, where white space at its ends means nothing. A folded
 * scalar has a line break there. */
static bool read_words(const char **text, Arena *arena, const YamlNode *node, GError **error)
{
    if (!yaml_read_text(text, node, error))
        return false;
    const char *trimmed = node ? text_trim(arena, *text) : *text;
    *text = trimmed || !node ? trimmed : "";
    return true;
}

/* One of the file's own words, such as a role. YAML tools write a bare on as true. */
static bool read_name(const char **name, Arena *arena, const YamlNode *node, GError **error)
{
    if (!read_words(name, arena, node, error))
        return false;
    if (node) {
        const char *lower = arena_adopt(arena, g_ascii_strdown(*name, -1), g_free);
        *name = g_str_equal(lower, "true") ? "on" : g_str_equal(lower, "false") ? "off" : lower;
    }
    return true;
}

static bool read_target(Pb__Target **out, Arena *arena, const YamlNode *node, GError **error)
{
    if (!node)
        return true;
    Pb__Target *target = *out = message_new(arena, &pb__target__descriptor);
    if (node->kind == YAML_KIND_TEXT)
        return read_words(&target->label, arena, node, error);
    const YamlNode *role = yaml_get(node, "role");
    g_auto(GStrv) roles = g_strsplit(ROLES, ", ", -1);
    return yaml_is_map(node, "role, label, beside, state", error) &&
           read_name(&target->role, arena, role, error) &&
           (!role || g_strv_contains((const char *const *)roles, target->role) ||
            YAML_FAULT(error, role, "role must be one of " ROLES)) &&
           read_words(&target->label, arena, yaml_get(node, "label"), error) &&
           read_words(&target->beside, arena, yaml_get(node, "beside"), error) &&
           read_name(&target->state, arena, yaml_get(node, "state"), error);
}

static bool read_sign(Pb__Sign *sign, Arena *arena, const YamlNode *node, GError **error)
{
    if (!yaml_is_map(node, "shows, hides, page, value, state, changed, target", error))
        return false;
    const YamlNode *target = yaml_get(node, "target");
    if (node->items->len != 1 + (target != NULL))
        return YAML_FAULT(error, node,
                          "a sign is one of shows, hides, page, value, state and changed; start "
                          "each with a dash");
    const YamlNode *entry = node->items->pdata[node->items->pdata[0] == target];
    sign->kind = message_enum_value(&pb__sign_kind__descriptor, entry->key);
    if (target && sign->kind != CHECK_KIND(STATE) && sign->kind != CHECK_KIND(VALUE))
        return YAML_FAULT(error, target, "only a value or a state has a target");
    bool changed = false;
    if (sign->kind == CHECK_KIND(CHANGED))
        return yaml_read_flag(&changed, entry, error) &&
               (changed ||
                YAML_FAULT(error, entry, "changed can only be true; leave it out instead"));
    return (sign->kind == CHECK_KIND(STATE) ? read_name : read_words)(&sign->text, arena, entry,
                                                                      error) &&
           read_target(&sign->target, arena, target, error);
}

/* Adds to `signs`. */
static bool read_signs(GPtrArray *signs, Arena *arena, const Skill *skill, const YamlNode *list,
                       bool step_has_target, GError **error)
{
    const GPtrArray *items = yaml_items(arena, list);
    for (guint i = 0; i < items->len; i++) {
        Pb__Sign *sign = message_new(arena, &pb__sign__descriptor);
        if (!read_sign(sign, arena, items->pdata[i], error))
            return false;
        if (!skill_check_sign(skill, sign, step_has_target, error))
            return yaml_locate(items->pdata[i], error);
        g_ptr_array_add(signs, sign);
    }
    return true;
}

bool skill_file_read_final_signs(Skill *skill, Arena *arena, const YamlNode *list, GError **error)
{
    GPtrArray *signs = arena_list(arena);
    for (size_t i = 0; i < skill->n_final_signs; i++)
        g_ptr_array_add(signs, skill->final_signs[i]);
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
    const Tool *tool = tool_find(step->tool_name);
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

static bool read_step(FlowStep *step, Arena *arena, const Skill *skill, const YamlNode *node,
                      GError **error)
{
    GPtrArray *signs = arena_list(arena);
    if (!yaml_is_map(node, "tool, page, target, arguments, purpose, expected_outcome, signs",
                     error) ||
        !(yaml_get(node, "tool") || YAML_FAULT(error, node, "a step needs a tool, such as tap")) ||
        !read_name(&step->tool_name, arena, yaml_get(node, "tool"), error) ||
        !read_words(&step->page, arena, yaml_get(node, "page"), error) ||
        !read_target(&step->target, arena, yaml_get(node, "target"), error) ||
        !read_arguments(step, arena, skill, yaml_get_filled(node, "arguments"), error) ||
        !read_words(&step->purpose, arena, yaml_get_filled(node, "purpose"), error) ||
        !read_words(&step->expected_outcome, arena, yaml_get_filled(node, "expected_outcome"),
                    error) ||
        !read_signs(signs, arena, skill, yaml_get(node, "signs"), step->target != NULL, error))
        return false;
    MESSAGE_SET_LIST(step, signs, signs);
    return (skill_check_step(skill, step, error) &&
            flow_check_step(step, skill->platform, error)) ||
           yaml_locate(node, error);
}

static bool read_steps(Skill *skill, Arena *arena, const YamlNode *list, GError **error)
{
    const GPtrArray *items = yaml_items(arena, list);
    GPtrArray *steps = arena_list(arena);
    for (guint i = 0; i < items->len; i++) {
        FlowStep *step = message_new(arena, &pb__flow_step__descriptor);
        if (!read_step(step, arena, skill, items->pdata[i], error))
            return false;
        g_ptr_array_add(steps, step);
    }
    MESSAGE_SET_LIST(skill, steps, steps);
    return true;
}

static bool read_goal(Skill *skill, Arena *arena, const YamlNode *root, GError **error)
{
    const YamlNode *goal = yaml_get(root, "goal"), *declared = yaml_get_filled(root, "parameters");
    if (!(goal || YAML_FAULT(error, root, "a skill needs a goal")) ||
        !read_words(&skill->wording, arena, goal, error) || !yaml_is_map(declared, NULL, error))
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
    return (skill_check_parameters(skill, error) &&
            event_check_goal(arena, skill->wording, error)) ||
           yaml_locate(goal, error);
}

static bool read_place(Skill *skill, Arena *arena, const YamlNode *root, GError **error)
{
    const YamlNode *platform = yaml_get_filled(root, "platform"), *id = yaml_get_filled(root, "id");
    const char *name = "";
    if (!read_name(&name, arena, platform, error) ||
        !read_words(&skill->app, arena, yaml_get_filled(root, "app"), error) ||
        !read_words(&skill->start, arena, yaml_get_filled(root, "start"), error) ||
        !read_words(&skill->skill_id, arena, id, error))
        return false;
    if (id && !event_check_id(skill->skill_id, error)) {
        g_prefix_error(error, "id ");
        return yaml_locate(id, error);
    }
    skill->platform = message_enum_value(&pb__platform__descriptor, name);
    return !platform || skill->platform ||
           YAML_FAULT(error, platform, "platform must be android, ios or web");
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

Skill *skill_file_parse(Arena *arena, const char *text, GError **error)
{
    const YamlNode *root = yaml_parse(arena, text, error);
    Skill *skill = message_new(arena, &pb__skill__descriptor);
    bool is_read =
        root && yaml_check_format(root, SKILL_FILE_FORMAT, error) &&
        yaml_is_map(root,
                    "format, goal, parameters, id, platform, app, start, steps, finally, answer",
                    error) &&
        read_goal(skill, arena, root, error) && read_place(skill, arena, root, error) &&
        read_steps(skill, arena, yaml_get(root, "steps"), error) &&
        skill_file_read_final_signs(skill, arena, yaml_get(root, "finally"), error) &&
        read_answer(skill, arena, yaml_get(root, "answer"), error) &&
        (skill_complete(skill, arena, error) || yaml_locate(root, error));
    return is_read ? skill : NULL;
}
