/* Serves a device, its skills and its tasks to one MCP client. */
#pragma once

#include "task/station.h"

#include <stdio.h>

typedef struct {
    Station station;
    const char *no_model; /* why the station has no planner, or NULL */
    const char *version;  /* the program's */
    int input;
    FILE *output;
} McpParts;

/* Until the input ends, or the station is told to stop. The device is opened when it is first
 * needed, and closed at the end. */
void mcp_serve(const McpParts *parts);
