#include "skill/skill.h"

#include "base/fault.h"
#include "event/event.h"
#include "message/message.h"
#include "skill/pattern.h"
#include "skill/wording.h"

#include <string.h>

enum { ID_WORDS_LENGTH = 40, ID_HASH_LENGTH = 8 };

#define INVALID(error, ...) FAULT(error, FAULT_INVALID_ARGUMENT, __VA_ARGS__)

static const char *const states[] = {"on",        "off",      "selected", "expanded",
                                     "collapsed", "password", NULL};

bool skill_step_reads(const FlowStep *step)
{
    return g_str_equal(step->tool_name, SKILL_READ);
}

static json_t *parse_object(Arena *arena, const char *json)
{
    json_t *value = json ? json_doc_parse(arena, json, strlen(json), NULL) : NULL;
    return json_is_object(value) ? value : NULL;
}

const char *skill_read_pattern(Arena *arena, const FlowStep *step)
{
    if (!skill_step_reads(step))
        return NULL;
    return json_doc_text(parse_object(arena, step->template_json), "pattern");
}

json_t *skill_variables(Arena *arena, const Skill *skill)
{
    json_t *declared = skill_examples(arena, skill);
    for (size_t i = 0; i < skill->n_steps; i++) {
        const GPtrArray *names = wording_names(arena, skill_read_pattern(arena, skill->steps[i]));
        for (guint name = 0; name < names->len; name++)
            json_object_set_new(declared, names->pdata[name], json_string(""));
    }
    return declared;
}

static bool check_template(const json_t *examples, const char *template, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *names = wording_names(arena, template);
    for (guint i = 0; i < names->len; i++) {
        if (!json_object_get(examples, names->pdata[i]))
            return INVALID(error, "{{%s}} is not among the parameters", (char *)names->pdata[i]);
    }
    return true;
}

static bool check_state(const char *state, GError **error)
{
    if (!g_strv_contains(states, state))
        return INVALID(error, "a state must be on, off, selected, expanded, collapsed or password");
    return true;
}

bool skill_check_expected_state(const char *state, GError **error)
{
    if (!g_strv_contains(states, state) && !text_is_one_of(state, "enabled|disabled"))
        return INVALID(error, "a state must be on, off, selected, expanded, collapsed, password, "
                              "enabled or disabled");
    return true;
}

bool skill_sign_takes_target(const Pb__Sign *sign)
{
    return sign->kind == PB__SIGN_KIND__SIGN_KIND_STATE ||
           sign->kind == PB__SIGN_KIND__SIGN_KIND_VALUE ||
           sign->kind == PB__SIGN_KIND__SIGN_KIND_COUNT;
}

bool skill_sign_takes_steps(const Pb__Sign *sign)
{
    return sign->kind == PB__SIGN_KIND__SIGN_KIND_ABSENT ||
           sign->kind == PB__SIGN_KIND__SIGN_KIND_ASK;
}

bool skill_sign_needs_own_wait(const Pb__Sign *sign)
{
    return skill_sign_takes_steps(sign) || sign->timeout_seconds > 0;
}

static bool check_count(const char *text, GError **error)
{
    const size_t name_length = wording_name_length(text);
    const bool is_variable = name_length > 0 && strlen(text) == name_length + strlen("{{}}");
    if (!is_variable && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, NULL, NULL))
        return INVALID(error, "count must be a whole number, or one variable");
    return true;
}

static bool check_target(const json_t *examples, const Pb__Target *target, GError **error)
{
    if (!target)
        return true;
    if (target->authored || target->position > 0 || target->within_target)
        return INVALID(error, "a skill cannot hold an authored target");
    if (!*target->role && !target->label && !target->beside && !target->test_id && !target->within)
        return INVALID(error,
                       "a target needs a role, a label, a test_id, or what it is beside or within");
    if (target->state && !check_state(target->state, error))
        return false;
    const char *templates[] = {target->label, target->beside, target->within, target->test_id};
    for (size_t i = 0; i < G_N_ELEMENTS(templates); i++) {
        if (!check_template(examples, templates[i], error))
            return false;
    }
    return true;
}

bool skill_check_sign(const Pb__Sign *sign, const json_t *examples, bool step_has_target,
                      GError **error)
{
    if (!sign->kind ||
        !protobuf_c_enum_descriptor_get_value(&pb__sign_kind__descriptor, (int)sign->kind))
        return INVALID(error, "a sign has no kind that this version knows");
    bool is_state = sign->kind == PB__SIGN_KIND__SIGN_KIND_STATE;
    bool is_value = sign->kind == PB__SIGN_KIND__SIGN_KIND_VALUE;
    bool is_count = sign->kind == PB__SIGN_KIND__SIGN_KIND_COUNT;
    if ((is_state || is_value) && !step_has_target && !sign->target)
        return INVALID(error, "a sign of a value or a state needs a target");
    if (is_count && !step_has_target && !sign->target)
        return INVALID(error, "a count needs a target");
    if (is_state && !skill_check_expected_state(sign->text, error))
        return false;
    if (is_count && !check_count(sign->text, error))
        return false;
    if (pattern_has_wildcard(sign->text) && sign->kind != PB__SIGN_KIND__SIGN_KIND_PAGE)
        return INVALID(error, "only a page or a target can have a wildcard");
    if (!*sign->text && !is_value && sign->kind != PB__SIGN_KIND__SIGN_KIND_CHANGED)
        return INVALID(error, "a sign needs a text");
    return check_template(examples, sign->text, error) &&
           check_target(examples, sign->target, error);
}

static bool is_object(const char *json)
{
    g_autoptr(Arena) arena = arena_new();
    return parse_object(arena, json) != NULL;
}

static bool check_read(const Skill *skill, const FlowStep *step, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *names = wording_names(arena, skill_read_pattern(arena, step));
    for (guint i = 0; i < names->len; i++) {
        if (!json_object_get(skill_examples(arena, skill), names->pdata[i]))
            return true;
    }
    return INVALID(error, "read needs a pattern with a {{name}} that is not a parameter");
}

bool skill_check_step(const Skill *skill, const FlowStep *step, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const json_t *examples = skill_variables(arena, skill);
    if (!*step->tool_name)
        return INVALID(error, "tool_name is required");
    if (*step->arguments_json && !is_object(step->arguments_json))
        return INVALID(error, "arguments_json must be a JSON object");
    if (step->template_json && !is_object(step->template_json))
        return INVALID(error, "template_json must be a JSON object");
    if (skill_step_reads(step) && !check_read(skill, step, error))
        return false;
    const char *templates[] = {step->purpose, step->expected_outcome, step->template_json,
                               step->page};
    for (size_t i = 0; i < G_N_ELEMENTS(templates); i++) {
        if (!check_template(examples, templates[i], error))
            return false;
    }
    for (size_t i = 0; i < step->n_signs; i++) {
        if (skill_sign_takes_steps(step->signs[i]))
            return INVALID(error, "absent and ask belong under finally, not in a step");
        if (!skill_check_sign(step->signs[i], examples, step->target != NULL, error))
            return false;
    }
    return check_target(examples, step->target, error) &&
           check_target(examples, step->to_target, error);
}

bool skill_check_answer(const Skill *skill, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const json_t *examples = skill_variables(arena, skill);
    const char *pattern = skill->answer ? skill->answer->pattern : NULL;
    g_auto(GStrv) sides = g_strsplit(pattern ? pattern : SKILL_ANSWER, SKILL_ANSWER, -1);
    if (g_strv_length(sides) != 2)
        return INVALID(error, "the answer's pattern must hold " SKILL_ANSWER " once");
    return check_template(examples, sides[0], error) && check_template(examples, sides[1], error);
}

bool skill_check_parameters(const Skill *skill, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const json_t *examples = skill_examples(arena, skill);
    if (skill->n_parameters > SKILL_MOST_PARAMETERS)
        return INVALID(error, "a skill may have at most %d parameters", SKILL_MOST_PARAMETERS);
    if (json_object_size(skill_examples(arena, skill)) < skill->n_parameters)
        return INVALID(error, "two parameters have the same name");
    GPtrArray *worded = wording_names(arena, skill->wording);
    for (size_t i = 0; i < skill->n_parameters; i++) {
        const char *name = skill->parameters[i]->name;
        if (!g_ptr_array_find_with_equal_func(worded, name, g_str_equal, NULL))
            return INVALID(error,
                           "the goal's wording has no {{%.32s}}; a parameter's name is 1 to 32 of "
                           "a-z 0-9 _, the first a letter",
                           name);
    }
    return check_template(examples, skill->wording, error);
}

const char *skill_derive_id(Arena *arena, const Skill *skill)
{
    const char *shape = wording_shape(arena, skill->wording);
    GString *id = arena_string(arena);
    for (const char *at = shape; *at && id->len < ID_WORDS_LENGTH; at++) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(id, *at);
        else if (id->len > 0 && id->str[id->len - 1] != '-')
            g_string_append_c(id, '-');
    }
    if (id->len > 0 && id->str[id->len - 1] != '-')
        g_string_append_c(id, '-');
    const char *page = skill->n_steps > 0 ? skill->steps[0]->page : NULL;
    const char *identity = arena_printf(arena, "%d\n%s\n%s\n%s", skill->platform, skill->app, shape,
                                        wording_shape(arena, page ? page : ""));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return g_string_append_len(id, digest, ID_HASH_LENGTH)->str;
}

static bool check_steps(const Skill *skill, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const json_t *examples = skill_variables(arena, skill);
    if (skill->n_steps == 0 && !skill->answer)
        return INVALID(error, "a skill needs at least one step");
    for (size_t i = 0; i < skill->n_steps; i++) {
        Skill so_far = *skill; /* a variable must be read before it is used */
        so_far.n_steps = i + 1;
        if (!skill_check_step(&so_far, skill->steps[i], error)) {
            g_prefix_error(error, "step %zu: ", i + 1);
            return false;
        }
    }
    for (size_t i = 0; i < skill->n_final_signs; i++) {
        if (!skill_check_sign(skill->final_signs[i], examples, false, error))
            return false;
    }
    return skill_check_answer(skill, error);
}

bool skill_complete(Skill *skill, Arena *arena, GError **error)
{
    if (protobuf_c_message_get_packed_size(&skill->base) > SKILL_LARGEST)
        return INVALID(error, "a skill may take at most %d KiB", SKILL_LARGEST >> 10);
    const char *goal = event_check_goal(arena, skill->goal, error);
    if (!goal)
        return false;
    skill->goal = goal;
    skill->wording = *skill->wording ? skill->wording : goal;
    if (!protobuf_c_enum_descriptor_get_value(&pb__platform__descriptor, (int)skill->platform))
        return INVALID(error, "platform has a value that this version does not know");
    if (!skill_check_parameters(skill, error) || !check_steps(skill, error))
        return false;
    skill->skill_id = *skill->skill_id ? skill->skill_id : skill_derive_id(arena, skill);
    if (event_check_id(skill->skill_id, error))
        return true;
    g_prefix_error(error, "skill_id ");
    return false;
}

static ProtobufCBinaryData pack_flow(Arena *arena, const Skill *skill)
{
    Skill flow = *skill;
    flow.record = NULL;
    return message_pack(arena, &flow.base);
}

bool skill_same_flow(const Skill *a, const Skill *b)
{
    g_autoptr(Arena) arena = arena_new();
    ProtobufCBinaryData first = pack_flow(arena, a);
    ProtobufCBinaryData second = pack_flow(arena, b);
    return first.len == second.len && memcmp(first.data, second.data, first.len) == 0;
}

/* A copy of the step without what differs between two recordings of the same action. */
static FlowStep *without_examples(Arena *arena, const FlowStep *step)
{
    json_t *arguments = json_doc_adopt(arena, json_object());
    json_object_update(arguments, parse_object(arena, step->arguments_json));
    json_object_update(arguments, parse_object(arena, step->template_json));
    json_object_del(arguments, "element");
    json_object_del(arguments, "to_element");
    FlowStep *copy = ARENA_NEW(arena, FlowStep, 1);
    *copy = *step;
    copy->arguments_json = json_doc_dump(arena, arguments);
    copy->purpose = copy->expected_outcome = NULL;
    return copy;
}

static Skill actions_of(Arena *arena, const Skill *skill)
{
    Skill actions = *skill;
    actions.goal = "";
    actions.n_parameters = 0; /* the wording has their names */
    actions.steps = ARENA_NEW(arena, FlowStep *, skill->n_steps);
    for (size_t i = 0; i < skill->n_steps; i++)
        actions.steps[i] = without_examples(arena, skill->steps[i]);
    return actions;
}

bool skill_same_actions(const Skill *a, const Skill *b)
{
    g_autoptr(Arena) arena = arena_new();
    const Skill first = actions_of(arena, a), second = actions_of(arena, b);
    return skill_same_flow(&first, &second);
}

json_t *skill_examples(Arena *arena, const Skill *skill)
{
    json_t *examples = json_doc_adopt(arena, json_object());
    for (size_t i = 0; i < skill->n_parameters; i++)
        json_object_set_new(examples, skill->parameters[i]->name,
                            json_string(skill->parameters[i]->example));
    return examples;
}

void skill_set_examples(Skill *skill, Arena *arena, const json_t *values)
{
    GPtrArray *parameters = arena_list(arena);
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)values, name, value)
    {
        Pb__SkillParameter *parameter = message_new(arena, &pb__skill_parameter__descriptor);
        parameter->name = name;
        parameter->example = json_string_value(value);
        g_ptr_array_add(parameters, parameter);
    }
    MESSAGE_SET_LIST(skill, parameters, parameters);
}

const char *skill_embedding_text(Arena *arena, const Skill *skill)
{
    const json_t *examples = skill_examples(arena, skill);
    GString *text = g_string_append(arena_string(arena), skill->goal);
    for (size_t i = 0; i < skill->n_steps; i++) {
        const char *lines[] = {skill->steps[i]->purpose, skill->steps[i]->expected_outcome};
        for (size_t line = 0; line < G_N_ELEMENTS(lines); line++) {
            if (lines[line] && *lines[line])
                g_string_append_printf(text, "\n%s", wording_fill(arena, lines[line], examples));
        }
    }
    return text->str;
}
