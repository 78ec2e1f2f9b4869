/* Performs a tool call on the device. */
#pragma once

#include "device/device.h"
#include "tools/catalog.h"
#include "tools/confirm_list.h"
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

    /* The call is not performed on a screen where these hold it, unless it is approved. */
    ConfirmList confirm;
    GPtrArray *irreversible_targets; /* as hold_name_element names them; may be NULL */
    bool is_approved;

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

/* Reads the screen, and fails unless it still says all that `seen` did. The call's elements are
 * those of `seen`, and become those of the new screen. */
bool tool_check_unchanged(ToolCall *call, const Screen *seen, gint64 seen_time, GError **error);

/* The point of the screen that the arguments `x` and `y` name as a pixel of the picture. */
Point tool_point(const ToolCall *call, const char *x, const char *y);

/* Performs a call that tool_check has accepted. It reads the screen first, and fails without acting
 * if the call's elements are gone. The screen may need to settle afterwards. */
bool tool_act(ToolCall *call, GError **error);
