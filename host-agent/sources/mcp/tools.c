#include "mcp/tools.h"

#include "llm/schema.h"
#include "message/message.h"
#include "tools/catalog.h"
#include "tools/schema.h"

#include <string.h>

/* Schemas are written with ' in place of ". */
#define GOAL "'goal': {'type': 'string', 'description': 'One sentence.'}"
#define APP                                                                                     \
    "'app': {'type': 'string', 'description': 'An app id or a URL, at which to start in a new " \
    "session. Without it, the device stays as it is.'}"

// clang-format off
static const struct {
    const char *name;
    const char *description;
    const char *properties, *required;
    McpHandler *perform;
    bool only_reads;
} own_tools[] = {
    {"read_screen", "The screen as a numbered list. The numbers are what `element` means.",
     "'screenshot': {'type': 'boolean', 'description': 'A picture too, for tap_point.'}", "",
     mcp_handle_read_screen, .only_reads = true},

    {"start_task", "Say what the actions that follow are for. They are recorded as one task, until "
     "finish. The goal must mention any {{secret:NAME}} that is to be typed.",
     GOAL ", " APP, "'goal'", .perform = mcp_handle_start_task},

    {"run_goal", "Have the agent reach a goal by itself, with a skill or with its own model.",
     GOAL ", " APP, "'goal'", .perform = mcp_handle_run_goal},

    {"find_skills", "The saved skills that are nearest to a goal.", GOAL, "'goal'",
     mcp_handle_find_skills, .only_reads = true},

    {"run_skill", "Replay a saved skill, with no model.",
     "'skill': {'type': 'string', 'description': 'Its id, or the path of a .yaml file.'}, "
     "'parameters': {'type': 'object', 'additionalProperties': {'type': 'string'}}, " APP,
     "'skill'", .perform = mcp_handle_run_skill},

    {"task_history", "The steps of a task of this host, with the reasons for them.",
     "'task_id': {'type': 'string'}", "'task_id'", mcp_handle_task_history, .only_reads = true},
};
// clang-format on

static void add_tool(json_t *tools, Arena *arena, const char *name, const char *description,
                     const char *schema, bool only_reads)
{
    json_array_append_new(tools, json_pack("{ss ss sO s{sb}}", "name", name, "description",
                                           description, "inputSchema",
                                           json_doc_parse(arena, schema, strlen(schema), NULL),
                                           "annotations", "readOnlyHint", only_reads));
}

json_t *mcp_list_tools(Arena *arena, const McpSession *session)
{
    json_t *tools = json_doc_adopt(arena, json_array());
    for (size_t i = 0; i < G_N_ELEMENTS(own_tools); i++) {
        char *schema =
            arena_printf(arena, "{'type': 'object', 'properties': {%s}, 'required': [%s]}",
                         own_tools[i].properties, own_tools[i].required);
        add_tool(tools, arena, own_tools[i].name, own_tools[i].description,
                 g_strdelimit(schema, "'", '"'), own_tools[i].only_reads);
    }
    Pb__PlanRequest *offer = message_new(arena, &pb__plan_request__descriptor);
    const DeviceSettings *device = &session->context.resources.device_settings;
    tool_offer(offer, arena, device_guess_kind(device->capabilities), true,
               upload_files_names(arena, device->files));
    for (size_t i = 0; i < offer->n_tools; i++) {
        const Pb__Tool *tool = offer->tools[i];
        if (!tool_has(tool->name, TOOL_NOT_FOR_MCP))
            add_tool(tools, arena, tool->name, tool->description, tool->input_schema_json, false);
    }
    return tools;
}

const json_t *mcp_find_tool(const json_t *tools, const char *name)
{
    for (size_t i = 0; i < json_array_size(tools); i++) {
        if (g_strcmp0(json_doc_text(json_array_get(tools, i), "name"), name) == 0)
            return json_array_get(tools, i);
    }
    return NULL;
}

bool mcp_call_tool(McpCall *call, const json_t *tool, GError **error)
{
    McpHandler *perform = mcp_handle_act;
    for (size_t i = 0; i < G_N_ELEMENTS(own_tools); i++)
        perform = g_str_equal(own_tools[i].name, call->name) ? own_tools[i].perform : perform;
    call->arguments =
        llm_schema_fit(call->arena, json_object_get(tool, "inputSchema"), call->arguments, error);
    return call->arguments && perform(call, error);
}
