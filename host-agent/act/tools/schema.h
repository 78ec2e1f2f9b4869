/* The tools as a model or an MCP client sees them. Pure. */
#pragma once

#include "screen/screen.h"
#include "whytap/v1/host_service.pb-c.h"

/* The optional argument in which the model judges its previous action. It is not executable. */
#define TOOL_VERDICT "previous_outcome"

/* The optional argument in which the model keeps a note for later steps. It is recorded with the
 * arguments, and never reaches the device. */
#define TOOL_NOTE "note"

/* The optional argument in which the model says that its choice rests on what the screen happened
 * to show. It is not executable either. */
#define TOOL_JUDGED "judged"

/* The optional argument in which the model says that its action pays, sends or deletes. */
#define TOOL_IRREVERSIBLE "irreversible"

/* Sets the request's tools: those that the platform can do. `file_names` ends with NULL. If it is
 * NULL, no tool that takes a file is offered. */
void tool_offer(Pb__PlanRequest *request, Arena *arena, ScreenKind kind, bool with_picture,
                const char *const *file_names);
