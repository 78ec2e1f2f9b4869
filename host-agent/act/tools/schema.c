#include "tools/schema.h"

#include "message/message.h"
#include "tools/catalog.h"

/* The system prompt explains these once, for all tools. */
static const Parameter reflections[] = {
    {.name = "purpose", .type = PARAMETER_TEXT},
    {.name = "expected_outcome", .type = PARAMETER_TEXT},
    {0},
};
static const Parameter verdict[] = {
    {.name = TOOL_VERDICT,
     .type = PARAMETER_TEXT,
     .choices = (const char *const[]){"met", "not_met", "unknown", NULL},
     .optional = true},
    {0},
};

static const Parameter note[] = {
    {.name = TOOL_NOTE, .type = PARAMETER_TEXT, .optional = true},
    {0},
};

static const Parameter judgement[] = {
    {.name = TOOL_JUDGED, .type = PARAMETER_BOOLEAN, .optional = true},
    {0},
};

static const Parameter risk[] = {
    {.name = TOOL_IRREVERSIBLE, .type = PARAMETER_BOOLEAN, .optional = true},
    {0},
};

static void declare(json_t *schema, const Parameter *parameters, const char *const *file_names)
{
    for (const Parameter *parameter = parameters; parameter->name; parameter++) {
        const char *const *names = parameter->names_file ? file_names : parameter->choices;
        json_t *choices = names ? json_array() : NULL;
        for (size_t i = 0; choices && names[i]; i++)
            json_array_append_new(choices, json_string(names[i]));
        json_t *property = json_pack("{ss ss* so* so*}", "type", tool_json_type(parameter->type),
                                     "description", parameter->description, "enum", choices,
                                     "minLength", parameter->may_be_empty ? json_integer(0) : NULL);
        json_object_set_new(json_object_get(schema, "properties"), parameter->name, property);
        if (!parameter->optional)
            json_array_append_new(json_object_get(schema, "required"),
                                  json_string(parameter->name));
    }
}

static Pb__Tool *describe(Arena *arena, const Tool *tool, const char *const *file_names)
{
    json_t *schema = json_doc_adopt(
        arena, json_pack("{ss s{} s[]}", "type", "object", "properties", "required"));
    declare(schema, tool->parameters, file_names);
    if (!(tool->traits & TOOL_ENDS_TASK))
        declare(schema, reflections, NULL);
    if (!(tool->traits & (TOOL_NEEDS_NO_DEVICE | TOOL_WAITS)))
        declare(schema, judgement, NULL);
    if (!(tool->traits & TOOL_READ_ONLY))
        declare(schema, risk, NULL);
    declare(schema, verdict, NULL);
    if (!(tool->traits & (TOOL_ENDS_TASK | TOOL_KEEPS_NOTE)))
        declare(schema, note, NULL);

    Pb__Tool *described = message_new(arena, &pb__tool__descriptor);
    described->name = tool->name;
    described->description = tool->description;
    described->input_schema_json = json_doc_dump(arena, schema);
    return described;
}

void tool_offer(Pb__PlanRequest *request, Arena *arena, ScreenKind kind, bool with_picture,
                const char *const *file_names)
{
    GPtrArray *tools = arena_list(arena);
    for (const Tool *tool = tool_catalog; tool->name; tool++) {
        if (tool_is_offered(tool, kind, with_picture) && (file_names || !tool_file_parameter(tool)))
            g_ptr_array_add(tools, describe(arena, tool, file_names));
    }
    MESSAGE_SET_LIST(request, tools, tools);
}
