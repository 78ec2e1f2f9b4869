/* A local server makes a grammar of each schema, so what a schema rules out cannot be written. */
#include "planner/compact_tools.h"

#include "message/message.h"
#include "planner/tool_fit.h"
#include "tools/catalog.h"
#include "tools/schema.h"

#include <string.h>

#define ELEMENT "element"

static json_t *suitable_elements(Arena *arena, const ToolFit *fit, const Screen *screen)
{
    json_t *ids = json_doc_adopt(arena, json_array());
    for (int i = 0; i < screen->count; i++) {
        if (fit->suits_element(&screen->elements[i]))
            json_array_append_new(ids, json_integer(screen->elements[i].id));
    }
    return ids;
}

static bool is_required(const json_t *schema, const char *name)
{
    const json_t *required = json_object_get(schema, "required");
    for (size_t i = 0; i < json_array_size(required); i++) {
        if (g_strcmp0(json_string_value(json_array_get(required, i)), name) == 0)
            return true;
    }
    return false;
}

/* Of the arguments that every tool has, such as a verdict or a note, only the required ones stay.
 * The tool's own flags become required, since a small model leaves out whatever it may. */
static void simplify_optional_arguments(json_t *schema, const Tool *tool)
{
    json_t *properties = json_object_get(schema, "properties");
    const char *name;
    json_t *property;
    void *next;
    json_object_foreach_safe(properties, next, name, property)
    {
        if (is_required(schema, name))
            continue;
        const Parameter *own = tool_parameter(tool, name);
        if (!own)
            json_object_del(properties, name);
        else if (own->type == PARAMETER_BOOLEAN)
            json_array_append_new(json_object_get(schema, "required"), json_string(name));
    }
}

/* The compact system prompt does not explain this argument, so it explains itself. */
static void require_irreversible(json_t *schema)
{
    json_t *property = json_object_get(json_object_get(schema, "properties"), TOOL_IRREVERSIBLE);
    if (!property)
        return;
    json_object_set_new(property, "description", json_string("True if it pays, sends or deletes."));
    json_array_append_new(json_object_get(schema, "required"), json_string(TOOL_IRREVERSIBLE));
}

/* NULL if the tool is of no use on this screen. */
static Pb__Tool *narrow(Arena *arena, const Pb__Tool *tool, const Screen *screen,
                        bool asks_irreversible)
{
    const ToolFit *fit = tool_fit(tool->name);
    if (!fit || (fit->suits_screen && !fit->suits_screen(screen)))
        return NULL;

    const char *source = tool->input_schema_json;
    json_t *schema = json_doc_parse(arena, source, strlen(source), NULL);
    json_t *properties = json_object_get(schema, "properties");
    if (fit->suits_element) {
        json_t *ids = suitable_elements(arena, fit, screen);
        if (json_array_size(ids) == 0)
            return NULL;
        json_object_set(json_object_get(properties, ELEMENT), "enum", ids);
    } else {
        json_object_del(properties, ELEMENT);
    }
    if (asks_irreversible)
        require_irreversible(schema);
    simplify_optional_arguments(schema, tool_find(tool->name));

    Pb__Tool *narrowed = message_new(arena, &pb__tool__descriptor);
    narrowed->name = tool->name;
    narrowed->description = tool->description;
    narrowed->input_schema_json = json_doc_dump(arena, schema);
    return narrowed;
}

void compact_tools_narrow(Pb__PlanRequest *request, Arena *arena, const Screen *screen,
                          bool asks_irreversible)
{
    GPtrArray *tools = arena_list(arena);
    for (size_t i = 0; i < request->n_tools; i++) {
        Pb__Tool *tool = narrow(arena, request->tools[i], screen, asks_irreversible);
        if (tool)
            g_ptr_array_add(tools, tool);
    }
    MESSAGE_SET_LIST(request, tools, tools);
}
