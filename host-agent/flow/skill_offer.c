#include "flow/skill_offer.h"

#include "base/fault.h"
#include "message/message.h"
#include "screen/screen.h"
#include "tools/catalog.h"

enum { LONGEST_TEXT = 200, MOST_STEPS_TOLD = 6 };

/* A skill's texts come from screens, other goals and other hosts. */
static const char *quote(Arena *arena, const char *text)
{
    return screen_quote_short(arena, text, LONGEST_TEXT);
}

const char *offer_describe(Arena *arena, const GPtrArray *skills)
{
    GString *text = g_string_append(
        arena_string(arena), "These saved skills can start from this screen. Call " TOOL_USE_SKILL
                             " only if one does just what "
                             "the goal asks, and not its opposite or something like it:\n");
    for (guint i = 0; i < skills->len; i++) {
        const Skill *skill = skills->pdata[i];
        g_string_append_printf(text, "- %s: %s", skill->skill_id, quote(arena, skill->wording));
        if (skill->n_parameters > 0)
            g_string_append_printf(text, ", such as %s", quote(arena, skill->goal));
        for (size_t step = 0; step < MIN(skill->n_steps, MOST_STEPS_TOLD); step++) {
            const char *purpose = skill->steps[step]->purpose;
            g_string_append_printf(text, "%s%s", step ? ", " : ". Its steps: ",
                                   quote(arena, purpose ? purpose : skill->steps[step]->tool_name));
        }
        g_string_append(text, skill->n_steps > MOST_STEPS_TOLD ? ", and more\n" : "\n");
    }
    return text->str;
}

void offer_add_tool(Pb__PlanRequest *request, Arena *arena, const GPtrArray *skills)
{
    json_t *ids = json_array(), *names = json_object(), *parameters = NULL;
    for (guint i = 0; i < skills->len; i++) {
        const Skill *skill = skills->pdata[i];
        json_array_append_new(ids, json_string(skill->skill_id));
        for (size_t p = 0; p < skill->n_parameters; p++)
            json_object_set_new(names, skill->parameters[p]->name,
                                json_pack("{ss}", "type", "string"));
    }
    json_doc_adopt(arena, names);
    if (json_object_size(names) > 0) /* some providers refuse an object with no properties */
        parameters = json_pack("{ss ss sO}", "type", "object", "description",
                               "A value from the goal for each {{name}} of that skill.",
                               "properties", names);
    json_t *schema = json_pack(
        "{ss s{s{ss so} so* s{ss ss} s{ss} s{ss}} s[s]}", "type", "object", "properties", "skill",
        "type", "string", "enum", ids, "parameters", parameters, "more", "type", "boolean",
        "description",
        "True if the goal needs more afterwards. Otherwise the task ends with the skill.",
        "purpose", "type", "string", "expected_outcome", "type", "string", "required", "skill");

    Pb__Tool *tool = message_new(arena, &pb__tool__descriptor);
    tool->name = TOOL_USE_SKILL;
    tool->description = "Do all the steps of a saved skill.";
    tool->input_schema_json = json_doc_dump(arena, json_doc_adopt(arena, schema));
    GPtrArray *tools = arena_list(arena);
    for (size_t i = 0; i < request->n_tools; i++)
        g_ptr_array_add(tools, request->tools[i]);
    g_ptr_array_add(tools, tool);
    MESSAGE_SET_LIST(request, tools, tools);
}

bool offer_read_choice(OfferChoice *choice, Arena *arena, const GPtrArray *skills,
                       const json_t *arguments, GError **error)
{
    const Skill *skill = NULL;
    for (guint i = 0; i < skills->len; i++) {
        if (g_strcmp0(((const Skill *)skills->pdata[i])->skill_id,
                      json_doc_text(arguments, "skill")) == 0)
            skill = skills->pdata[i];
    }
    if (!skill)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "no such skill is on offer");

    json_t *values = json_doc_adopt(arena, json_object());
    for (size_t i = 0; i < skill->n_parameters; i++) {
        const char *name = skill->parameters[i]->name;
        const json_t *given = json_object_get(json_object_get(arguments, "parameters"), name);
        const char *value =
            json_is_integer(given) ? json_doc_dump(arena, given) : json_string_value(given);
        if (!value || !*value)
            return FAULT(error, FAULT_INVALID_ARGUMENT, "the skill needs the parameter %s", name);
        json_object_set_new(values, name, json_string(value));
    }
    *choice = (OfferChoice){skill, values, json_is_true(json_object_get(arguments, "more"))};
    return true;
}
