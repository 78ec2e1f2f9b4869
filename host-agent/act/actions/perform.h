/* Performs a tool call on the device. */
#pragma once

#include "device/device.h"
#include "tools/catalog.h"
#include "tools/scope.h"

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
    bool is_from_flow; /* it may be a TOOL_FLOW_ONLY tool */

    /* Set by tool_check and tool_act. */
    const Tool *tool;
    const ScreenElement *element;        /* the first that `arguments` names, if any */
    const ScreenElement *second_element; /* for a tool that takes two */
    bool may_leave_app;                  /* another app in the foreground is no surprise now */
    const char *remark; /* a sentence for the model on what the action did, or NULL */
} ToolCall;

/* The messages of these functions' errors are meant for the model. */

/* Checks the call against its row and the screen that was last read, and finds its elements. It
 * sends nothing to the device. */
bool tool_check(ToolCall *call, const char *name, GError **error);

/* Performs a call that tool_check has accepted. It reads the screen first, and fails without acting
 * if the call's elements are gone. The screen may need to settle afterwards. */
bool tool_act(ToolCall *call, GError **error);
