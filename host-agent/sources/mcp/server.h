/* Serves a device, its skills and its tasks to one MCP client. */
#pragma once

#include "runner/runner.h"

#include <stdio.h>

typedef struct {
    DeviceContext context;
    const char *no_model; /* why the context has no planner, or NULL */
    const char *version;  /* the program's */
    int input;
    FILE *output;
} McpOptions;

/* Until the input ends, or the context is told to stop. The device is opened when it is first
 * needed, and closed at the end. */
void mcp_serve(const McpOptions *options);
