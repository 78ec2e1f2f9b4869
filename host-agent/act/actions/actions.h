/* The function of each tool, and the checks that those functions share. Private to this folder. */
#pragma once

#include "actions/perform.h"

#define DEVICE_TOOL(name, ...) bool action_##name(ToolCall *call, GError **error);
#define HOST_TOOL(name, ...)
// NOLINTBEGIN(readability-redundant-declaration): a tool may have a row for each platform
#include "tools/catalog.def"
// NOLINTEND(readability-redundant-declaration)
#undef DEVICE_TOOL
#undef HOST_TOOL

/* Fails unless the screen that was last read is within the call's scope. */
bool tool_check_scope(const ToolCall *call, GError **error);

/* The same for the screen as it is now, in which the call's elements must still be. */
bool tool_check_screen(ToolCall *call, GError **error);
