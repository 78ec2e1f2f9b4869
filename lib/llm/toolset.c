#include "llm/toolset.h"

#include "base/fault.h"
#include "base/text.h"
#include "llm/schema.h"

#include <string.h>

enum {
    MOST_ENCODINGS = 2 /* some servers encode the arguments' string a second time */
};

static const LlmTool *find(const LlmTool *tools, const char *name)
{
    for (const LlmTool *tool = tools; tool->name; tool++) {
        if (g_str_equal(tool->name, name))
            return tool;
    }
    return NULL;
}

static bool parse_tool(LlmTool *tool, Arena *arena, const Pb__Tool *offered, GError **error)
{
    const char *source = offered->input_schema_json;
    *tool = (LlmTool){
        .name = text_mend(arena, offered->name, strlen(offered->name)),
        .description = text_mend(arena, offered->description, strlen(offered->description)),
        .schema = json_doc_parse(arena, source, strlen(source), error),
    };
    if (tool->schema && llm_schema_check(tool->schema, error))
        return true;
    g_prefix_error(error, "the input schema of the tool %s: ", tool->name);
    return false;
}

const LlmTool *llm_toolset_parse(Arena *arena, const Pb__PlanRequest *request, GError **error)
{
    if (request->n_tools == 0)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "the request offers no tool");
    LlmTool *tools = ARENA_NEW(arena, LlmTool, request->n_tools + 1);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < request->n_tools; i++) {
        const char *name = request->tools[i]->name;
        if (!*name || !g_hash_table_add(names, (void *)name))
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "tool %zu needs a name of its own",
                              i + 1);
        if (!parse_tool(&tools[i], arena, request->tools[i], error))
            return NULL;
    }
    return tools;
}

/* NULL if the arguments are no object. */
static const json_t *decode(Arena *arena, const json_t *arguments)
{
    for (int i = 0; i < MOST_ENCODINGS && json_is_string(arguments); i++) {
        const char *source = text_trim(arena, json_string_value(arguments));
        arguments = source ? json_doc_parse(arena, source, strlen(source), NULL) : json_null();
        if (!arguments)
            return NULL;
    }
    if (!arguments || json_is_null(arguments))
        return json_doc_adopt(arena, json_object());
    return json_is_object(arguments) ? arguments : NULL;
}

/* Takes a note out of the executable arguments. It is kept even if the tool did not ask for it. */
static const char *split_off(Arena *arena, json_t *fitted, const json_t *given, const char *key)
{
    const char *note = json_doc_text(json_object_get(fitted, key) ? fitted : given, key);
    note = text_trim(arena, note);
    json_object_del(fitted, key);
    return note;
}

bool llm_toolset_check(LlmCall *call, Arena *arena, const LlmTool *tools, const char *name,
                       const json_t *arguments, GError **error)
{
    const LlmTool *tool = find(tools, name);
    if (!tool)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "there is no tool named \"%s\"", name);
    const json_t *given = decode(arena, arguments);
    if (!given)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the arguments of %s are not a JSON object",
                     name);
    json_t *fitted = llm_schema_fit(arena, tool->schema, given, error);
    if (!fitted) {
        g_prefix_error(error, "in the call of %s, ", name);
        return false;
    }

    call->tool = tool->name;
    call->purpose = split_off(arena, fitted, given, "purpose");
    call->expected_outcome = split_off(arena, fitted, given, "expected_outcome");
    call->arguments_json = json_doc_dump(arena, fitted);
    return true;
}
