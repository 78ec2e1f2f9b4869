/* The tools that an MCP client gets: the planner's own, and those in tools.c. Private to this
 * folder. */
#pragma once

#include "mcp/mcp_session.h"

/* As `tools/list` gives them. */
json_t *mcp_list_tools(Arena *arena, const McpSession *session);

/* NULL if `tools` has none of the call's name. */
const json_t *mcp_find_tool(const json_t *tools, const char *name);

/* Checks the arguments against the tool's schema, and performs the call. */
bool mcp_call_tool(McpCall *call, const json_t *tool, GError **error);
