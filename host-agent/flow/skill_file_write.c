#include "flow/check.h"
#include "flow/skill_file.h"
#include "flow/steps.h"
#include "message/message.h"
#include "skill/format.h"

/* Each of these returns a new reference, or NULL for what the file leaves out. */

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

static json_t *unless_empty_container(json_t *container)
{
    if (json_object_size(container) + json_array_size(container) > 0)
        return container;
    json_decref(container);
    return NULL;
}

static json_t *write_target(const Pb__Target *target)
{
    if (!target)
        return NULL;
    return json_pack("{ss* ss* ss* ss* ss* ss* ss*}", "role", unless_empty(target->role), "label",
                     target->label, "test_id", target->test_id, "beside", target->beside, "within",
                     target->within, "state", target->state, "among", target->among);
}

static json_t *write_list_hint(const Pb__ListHint *hint)
{
    if (!hint)
        return NULL;
    return json_pack("{ss* si so*}", "test_id", unless_empty(hint->test_id), "number",
                     (int)MAX(hint->number, 1), "horizontal",
                     hint->horizontal ? json_true() : NULL);
}

static json_t *write_signs(Arena *arena, Pb__Sign *const *signs, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const Pb__Sign *sign = signs[i];
        json_t *value = sign->kind == CHECK_KIND(CHANGED) ? json_true() : json_string(sign->text);
        const char *kind = message_enum_name(arena, &pb__sign_kind__descriptor, (int)sign->kind);
        json_t *timeout = sign->timeout_seconds > 0 ? json_integer(sign->timeout_seconds) : NULL;
        json_array_append_new(list,
                              json_pack("{so so* so*}", kind ? kind : "unknown", value, "target",
                                        write_target(sign->target), "timeout", timeout));
    }
    return unless_empty_container(list);
}

static json_t *write_step(Arena *arena, const FlowStep *step)
{
    json_t *arguments = json_incref(flow_arguments(arena, step, NULL));
    return json_pack("{ss so* so* ss* so* so* so* so* ss* ss* so*}", "tool", step->tool_name,
                     "judged", step->judged ? json_true() : NULL, "irreversible",
                     step->irreversible ? json_true() : NULL, "page", step->page, "target",
                     write_target(step->target), "to_target", write_target(step->to_target), "list",
                     write_list_hint(step->list), "arguments", unless_empty_container(arguments),
                     "purpose", step->purpose, "expected_outcome", step->expected_outcome, "signs",
                     write_signs(arena, step->signs, step->n_signs));
}

static json_t *write_steps(Arena *arena, const Skill *skill)
{
    json_t *list = json_array();
    for (size_t i = 0; i < skill->n_steps; i++)
        json_array_append_new(list, write_step(arena, skill->steps[i]));
    return list;
}

/* An id that follows from the rest is left out, so that a copy with another goal is another skill.
 */
json_t *skill_file_to_json(Arena *arena, const Skill *skill)
{
    bool has_own_id = !g_str_equal(skill->skill_id, skill_derive_id(arena, skill));
    const char *platform =
        skill->platform ? message_enum_name(arena, &pb__platform__descriptor, (int)skill->platform)
                        : NULL;
    const char *answer = NULL;
    if (skill->answer)
        answer = skill->answer->pattern ? skill->answer->pattern : "model";
    json_t *file = json_pack(
        "{si ss so* ss* ss* ss* ss* so so* ss*}", "format", skill_format(skill), "goal",
        skill->wording, "parameters",
        unless_empty_container(json_incref(skill_examples(arena, skill))), "id",
        has_own_id ? skill->skill_id : NULL, "platform", platform, "app", unless_empty(skill->app),
        "start", unless_empty(skill->start), "steps", write_steps(arena, skill), "finally",
        write_signs(arena, skill->final_signs, skill->n_final_signs), "answer", answer);
    return json_doc_adopt(arena, file);
}

const char *skill_file_write(Arena *arena, const Skill *skill)
{
    return yaml_write(arena, skill_file_to_json(arena, skill));
}
