/* The tool calls that the host makes itself, and those whose arguments it reads. Pure. */
#pragma once

#include "screen/screen.h"

typedef struct {
    const char *name;
    json_t *arguments;
} ToolRequest;

/* How a call ends its task. */
typedef struct {
    bool success;
    const char *summary;
    const char *answer; /* NULL if there is none */
} ToolFinish;

ToolRequest tool_request_finish(Arena *arena, ToolFinish finish);

/* `place` is an app's id or a URL. */
ToolRequest tool_request_open(Arena *arena, const char *place);

/* `direction` is up, down, left or right. `list` is NULL for the whole screen. */
ToolRequest tool_request_scroll(Arena *arena, const char *direction, const ScreenElement *list);

/* False if the tool does not end a task. `finish` borrows from `arguments`. */
bool tool_read_finish(ToolFinish *finish, const char *name, const json_t *arguments);

/* The text that the call types, selects or sets, or NULL. */
const char *tool_read_input(const char *name, const json_t *arguments);
