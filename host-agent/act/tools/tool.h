/* The tools that the model may call. Each is one row of table.c, which gives the schema that the
 * model sees, the check of its arguments, and the function that performs it. */
#pragma once

#include "device/device.h"
#include "tools/scope.h"
#include "whytap/v1/host_service.pb-c.h"

/* The optional argument in which the model judges its previous action. It is not executable. */
#define TOOL_VERDICT "previous_outcome"

#define TOOL_FINISH "finish"
#define TOOL_REMEMBER "remember"
#define TOOL_WAIT "wait"

/* All that an action may use. */
typedef struct {
    Arena *arena; /* the step's */
    Device *device;
    const char *goal;
    const ScreenSecret *secrets;
    Scope scope;
    Deadline deadline; /* the task's, which no wait outlasts */
    int picture_width; /* of the picture that the model was shown; 0 if there was none */
    const json_t *arguments;

    /* Set by tool_perform. */
    const ScreenElement *element; /* the one that `arguments` names, if any */
    bool may_leave_app;           /* another app in the foreground is no surprise now */
} ToolCall;

/* Sets the request's tools: those that the platform can do. */
void tool_offer(Pb__PlanRequest *request, Arena *arena, ScreenKind kind, bool with_picture);

/* Checks the call, and performs it. A call that fails the check never reaches the device. The
 * error's message is meant for the model. The screen may need to settle afterwards. */
bool tool_perform(ToolCall *call, const char *name, GError **error);
