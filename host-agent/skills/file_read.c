#include "base/file.h"
#include "base/text.h"
#include "event/event.h"
#include "message/message.h"
#include "screen/screen.h"
#include "skill/wording.h"
#include "skills/file.h"
#include "skills/flow.h"
#include "skills/sign.h"
#include "tools/table.h"

#define ROLES                                                                                    \
    "button, canvas, checkbox, dialog, field, frame, heading, image, item, link, list, option, " \
    "picker, progress, radio, row, select, slider, switch, tab, text"

/* A text that is compared with a screen's, where white space at its ends means nothing. A folded
 * scalar has a line break there. */
static bool read_words(const char **text, Arena *arena, const Form *form, GError **error)
{
    if (!form_text(text, form, error))
        return false;
    const char *trimmed = form ? text_trim(arena, *text) : *text;
    *text = trimmed || !form ? trimmed : "";
    return true;
}

/* One of the file's own words, such as a role. YAML tools write a bare on as true. */
static bool read_name(const char **name, Arena *arena, const Form *form, GError **error)
{
    if (!read_words(name, arena, form, error))
        return false;
    if (form) {
        const char *lower = arena_adopt(arena, g_ascii_strdown(*name, -1), g_free);
        *name = g_str_equal(lower, "true") ? "on" : g_str_equal(lower, "false") ? "off" : lower;
    }
    return true;
}

static bool read_target(Pb__Target **out, Arena *arena, const Form *form, GError **error)
{
    if (!form)
        return true;
    Pb__Target *target = *out = message_new(arena, &pb__target__descriptor);
    if (form->kind == FORM_TEXT)
        return read_words(&target->label, arena, form, error);
    const Form *role = form_get(form, "role");
    g_auto(GStrv) roles = g_strsplit(ROLES, ", ", -1);
    return form_is_map(form, "role, label, beside, state", error) &&
           read_name(&target->role, arena, role, error) &&
           (!role || g_strv_contains((const char *const *)roles, target->role) ||
            FORM_FAULT(error, role, "role must be one of " ROLES)) &&
           read_words(&target->label, arena, form_get(form, "label"), error) &&
           read_words(&target->beside, arena, form_get(form, "beside"), error) &&
           read_name(&target->state, arena, form_get(form, "state"), error);
}

static bool read_sign(Pb__Sign *sign, Arena *arena, const Form *form, GError **error)
{
    if (!form_is_map(form, "shows, hides, page, value, state, changed, target", error))
        return false;
    const Form *target = form_get(form, "target");
    if (form->items->len != 1 + (target != NULL))
        return FORM_FAULT(error, form,
                          "a sign is one of shows, hides, page, value, state and changed; start "
                          "each with a dash");
    const Form *entry = form->items->pdata[form->items->pdata[0] == target];
    sign->kind = message_enum_value(&pb__sign_kind__descriptor, entry->key);
    if (target && sign->kind != SIGN(STATE) && sign->kind != SIGN(VALUE))
        return FORM_FAULT(error, target, "only a value or a state has a target");
    bool changed = false;
    if (sign->kind == SIGN(CHANGED))
        return form_flag(&changed, entry, error) &&
               (changed ||
                FORM_FAULT(error, entry, "changed can only be true; leave it out instead"));
    return (sign->kind == SIGN(STATE) ? read_name : read_words)(&sign->text, arena, entry, error) &&
           read_target(&sign->target, arena, target, error);
}

/* Adds to `signs`. */
static bool read_signs(GPtrArray *signs, Arena *arena, const Skill *skill, const Form *list,
                       bool step_has_target, GError **error)
{
    const GPtrArray *items = form_items(arena, list);
    for (guint i = 0; i < items->len; i++) {
        Pb__Sign *sign = message_new(arena, &pb__sign__descriptor);
        if (!read_sign(sign, arena, items->pdata[i], error))
            return false;
        if (!skill_check_sign(skill, sign, step_has_target, error))
            return form_locate(items->pdata[i], error);
        g_ptr_array_add(signs, sign);
    }
    return true;
}

bool skill_file_read_final_signs(Skill *skill, Arena *arena, const Form *list, GError **error)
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
static json_t *read_argument(const Tool *tool, const Form *entry, GError **error)
{
    const Parameter *parameter = tool_parameter(tool, entry->key);
    const char *text = NULL;
    gint64 number = 0;
    bool flag = false;
    if (!parameter) {
        (void)FORM_FAULT(error, entry, "%s has no argument \"%.40s\"", tool->name, entry->key);
        return NULL;
    }
    if (parameter->type == PARAMETER_BOOLEAN)
        return form_flag(&flag, entry, error) ? json_boolean(flag) : NULL;
    if (parameter->type == PARAMETER_INTEGER)
        return form_number(&number, entry, 0, G_MAXINT32, error) ? json_integer(number) : NULL;
    return form_text(&text, entry, error) ? json_string(text) : NULL;
}

static bool read_arguments(FlowStep *step, Arena *arena, const Skill *skill, const Form *form,
                           GError **error)
{
    const Tool *tool = tool_table;
    while (tool->name && !g_str_equal(tool->name, step->tool_name))
        tool++;
    if (!form_is_map(form, NULL, error))
        return false;
    json_t *recorded = document_adopt(arena, json_object());
    json_t *templates = document_adopt(arena, json_object());
    for (guint i = 0; form && tool->name && i < form->items->len; i++) {
        const Form *entry = form->items->pdata[i];
        json_t *value = document_adopt(arena, read_argument(tool, entry, error));
        if (!value)
            return false;
        const char *text = json_string_value(value);
        if (wording_names(arena, text)->len > 0) {
            json_object_set(templates, entry->key, value);
            value = document_adopt(
                arena, json_string(wording_fill(arena, text, skill_examples(arena, skill))));
        }
        json_object_set(recorded, entry->key, value);
    }
    step->arguments_json = document_dump(arena, recorded);
    step->template_json = json_object_size(templates) > 0 ? document_dump(arena, templates) : NULL;
    return true;
}

static bool read_step(FlowStep *step, Arena *arena, const Skill *skill, const Form *form,
                      GError **error)
{
    GPtrArray *signs = arena_list(arena);
    if (!form_is_map(form, "tool, page, target, arguments, purpose, expected_outcome, signs",
                     error) ||
        !(form_get(form, "tool") || FORM_FAULT(error, form, "a step needs a tool, such as tap")) ||
        !read_name(&step->tool_name, arena, form_get(form, "tool"), error) ||
        !read_words(&step->page, arena, form_get(form, "page"), error) ||
        !read_target(&step->target, arena, form_get(form, "target"), error) ||
        !read_arguments(step, arena, skill, form_get_filled(form, "arguments"), error) ||
        !read_words(&step->purpose, arena, form_get_filled(form, "purpose"), error) ||
        !read_words(&step->expected_outcome, arena, form_get_filled(form, "expected_outcome"),
                    error) ||
        !read_signs(signs, arena, skill, form_get(form, "signs"), step->target != NULL, error))
        return false;
    MESSAGE_SET_LIST(step, signs, signs);
    return (skill_check_step(skill, step, error) &&
            flow_check_step(step, skill->platform, error)) ||
           form_locate(form, error);
}

static bool read_steps(Skill *skill, Arena *arena, const Form *list, GError **error)
{
    const GPtrArray *items = form_items(arena, list);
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

static bool read_goal(Skill *skill, Arena *arena, const Form *root, GError **error)
{
    const Form *goal = form_get(root, "goal"), *declared = form_get_filled(root, "parameters");
    if (!(goal || FORM_FAULT(error, root, "a skill needs a goal")) ||
        !read_words(&skill->wording, arena, goal, error) || !form_is_map(declared, NULL, error))
        return false;
    GPtrArray *parameters = arena_list(arena);
    for (guint i = 0; declared && i < declared->items->len; i++) {
        const Form *entry = declared->items->pdata[i];
        Pb__SkillParameter *parameter = message_new(arena, &pb__skill_parameter__descriptor);
        parameter->name = entry->key;
        if (entry->kind != FORM_NULL && !form_text(&parameter->example, entry, error))
            return false;
        g_ptr_array_add(parameters, parameter);
    }
    MESSAGE_SET_LIST(skill, parameters, parameters);
    skill->goal = wording_fill(arena, skill->wording, skill_examples(arena, skill));
    return (skill_check_parameters(skill, error) &&
            event_check_goal(arena, skill->wording, error)) ||
           form_locate(goal, error);
}

static bool read_place(Skill *skill, Arena *arena, const Form *root, GError **error)
{
    const Form *platform = form_get_filled(root, "platform"), *id = form_get_filled(root, "id");
    const char *name = "";
    if (!read_name(&name, arena, platform, error) ||
        !read_words(&skill->app, arena, form_get_filled(root, "app"), error) ||
        !read_words(&skill->start, arena, form_get_filled(root, "start"), error) ||
        !read_words(&skill->skill_id, arena, id, error))
        return false;
    if (id && !event_check_id(skill->skill_id, error)) {
        g_prefix_error(error, "id ");
        return form_locate(id, error);
    }
    skill->platform = message_enum_value(&pb__platform__descriptor, name);
    return !platform || skill->platform ||
           FORM_FAULT(error, platform, "platform must be android, ios or web");
}

static bool read_answer(Skill *skill, Arena *arena, const Form *form, GError **error)
{
    if (!form)
        return true;
    skill->answer = message_new(arena, &pb__answer__descriptor);
    if (!form_text(&skill->answer->pattern, form, error))
        return false;
    if (g_str_equal(skill->answer->pattern, "model"))
        skill->answer->pattern = NULL;
    return skill_check_answer(skill, error) || form_locate(form, error);
}

Skill *skill_file_parse(Arena *arena, const char *text, GError **error)
{
    const Form *root = form_parse(arena, text, error);
    Skill *skill = message_new(arena, &pb__skill__descriptor);
    bool is_read =
        root && form_check_format(root, SKILL_FILE_FORMAT, error) &&
        form_is_map(root,
                    "format, goal, parameters, id, platform, app, start, steps, finally, answer",
                    error) &&
        read_goal(skill, arena, root, error) && read_place(skill, arena, root, error) &&
        read_steps(skill, arena, form_get(root, "steps"), error) &&
        skill_file_read_final_signs(skill, arena, form_get(root, "finally"), error) &&
        read_answer(skill, arena, form_get(root, "answer"), error) &&
        (skill_complete(skill, arena, error) || form_locate(root, error));
    return is_read ? skill : NULL;
}

Skill *skill_file_read(Arena *arena, const char *path, GError **error)
{
    const char *text = file_read_text(arena, path, FORM_LARGEST_MIB, error);
    Skill *skill = text ? skill_file_parse(arena, text, error) : NULL;
    if (text && !skill)
        g_prefix_error(error, "%s, ", path);
    return skill;
}
