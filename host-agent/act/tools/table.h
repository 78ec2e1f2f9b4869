/* The rows of table.c, and the functions that they name. */
#pragma once

#include "tools/tool.h"

typedef enum { PARAMETER_INTEGER, PARAMETER_TEXT, PARAMETER_BOOLEAN } ParameterType;

typedef struct {
    const char *name;
    ParameterType type;
    const char *description;    /* NULL where the name says it all */
    const char *const *choices; /* ends with NULL */
    bool optional;
    bool may_be_empty;
} Parameter;

typedef enum {
    ON_ANDROID = 1 << SCREEN_ANDROID,
    ON_IOS = 1 << SCREEN_IOS,
    ON_WEB = 1 << SCREEN_WEB,
    ON_NATIVE = ON_ANDROID | ON_IOS,
    ON_ALL = ON_NATIVE | ON_WEB,
} Platforms;

enum { TOOL_MAX_PARAMETERS = 3 };

typedef struct {
    const char *name;
    const char *description;
    Platforms platforms;
    Parameter parameters[TOOL_MAX_PARAMETERS + 1];   /* ends with a row of zeros */
    bool (*perform)(ToolCall *call, GError **error); /* NULL if there is nothing to do */
    bool needs_picture;
    bool ignores_screen; /* it works on a screen that is out of scope */
    bool passes_dialog;  /* it works while a browser's dialog is open */
} Tool;

/* Ends with a row of zeros. A name may have one row for each platform. */
extern const Tool tool_table[];

/* NULL if the tool has none of that name. */
const Parameter *tool_parameter(const Tool *tool, const char *name);

/* `value` is NULL if the call lacks it. Fails with INVALID_ARGUMENT, saying what it must be. */
bool tool_check_argument(const Tool *tool, const Parameter *parameter, const json_t *value,
                         GError **error);

bool action_tap(ToolCall *call, GError **error);
bool action_double_tap(ToolCall *call, GError **error);
bool action_long_press(ToolCall *call, GError **error);
bool action_tap_point(ToolCall *call, GError **error);
bool action_type_text(ToolCall *call, GError **error);
bool action_select_option(ToolCall *call, GError **error);
bool action_scroll(ToolCall *call, GError **error);
bool action_swipe(ToolCall *call, GError **error);
bool action_press_key(ToolCall *call, GError **error);
bool action_hide_keyboard(ToolCall *call, GError **error);
bool action_answer_dialog(ToolCall *call, GError **error);
bool action_open_app(ToolCall *call, GError **error);
bool action_close_app(ToolCall *call, GError **error);
bool action_open_url(ToolCall *call, GError **error);
bool action_wait(ToolCall *call, GError **error);

/* Fails unless the screen that was last read is within the call's scope. */
bool tool_check_scope(const ToolCall *call, GError **error);

/* The same for the screen as it is now, in which the call's element must still be. */
bool tool_check_screen(ToolCall *call, GError **error);
