/* The tools that can be called, and what each one means. The rows are in catalog.def. Pure. */
#pragma once

#include "screen/screen.h"

/* The tool by which the model picks a saved skill. It has no row, because its schema depends on the
 * skills that are offered. */
#define TOOL_USE_SKILL "use_skill"

typedef enum {
    TOOL_NO_TRAITS = 0,

    /* For the task loop. */
    TOOL_ENDS_TASK = 1 << 0,
    TOOL_KEEPS_NOTE = 1 << 1,
    TOOL_WAITS = 1 << 2,
    TOOL_READ_ONLY = 1 << 3, /* it does not change the app's data */
    TOOL_NEEDS_NO_DEVICE = 1 << 4,
    TOOL_NOT_FOR_MCP = 1 << 5, /* an MCP client has its own way to do this */

    /* For performing a call. */
    TOOL_NEEDS_PICTURE = 1 << 6,  /* its arguments are pixels of a screenshot */
    TOOL_IGNORES_SCREEN = 1 << 7, /* it works on a screen that is out of scope */
    TOOL_PASSES_DIALOG = 1 << 8,  /* it works while a browser's dialog is open */
    TOOL_STARTS_WITH_PRESS = 1 << 9,

    /* For learning and replaying. */
    TOOL_ACTIVATES = 1 << 10,      /* it follows a link, presses a button or flips a switch */
    TOOL_TYPES = 1 << 11,          /* it replaces a field's text */
    TOOL_ANSWERS_DIALOG = 1 << 12, /* it closes an alert, and hands its input to the app */
    TOOL_SCROLLS = 1 << 13,        /* it may only bring other content into view */
    TOOL_EXPECTS_CHANGE = 1 << 14, /* if it changed the screen once, it must in each replay */
    TOOL_WORKS_ANYWHERE = 1 << 15, /* it does the same on every page */

    /* For the compact prompt, which offers a tool only where its traits say that it is of use. */
    TOOL_IN_COMPACT_PROMPT = 1 << 16,
    TOOL_PICKS_OPTION = 1 << 17,
    TOOL_CLOSES_KEYBOARD = 1 << 18,

    /* Only a flow that a person wrote may call it: not the model, an MCP client or a skill. */
    TOOL_FLOW_ONLY = 1 << 24,
} ToolTraits;

typedef enum {
    PARAMETER_ELEMENT, /* an element's number in the screen's list */
    PARAMETER_INTEGER,
    PARAMETER_NUMBER, /* may have a fraction */
    PARAMETER_BOOLEAN,
    PARAMETER_TEXT,
    PARAMETER_INPUT, /* a text for the app, which in a skill may hold a variable */
} ParameterType;

typedef struct {
    const char *name;
    ParameterType type;
    const char *description;    /* NULL where the name says it all */
    const char *const *choices; /* ends with NULL */
    int limit;                  /* a PARAMETER_NUMBER is from -limit to limit */
    bool optional;
    bool may_be_empty;
    bool names_file;      /* its choices are the names of the task's files */
    bool may_hold_secret; /* the action expands {{secret:NAME}} in it */
} Parameter;

typedef enum {
    ON_ANDROID = 1 << SCREEN_ANDROID,
    ON_IOS = 1 << SCREEN_IOS,
    ON_WEB = 1 << SCREEN_WEB,
    ON_NATIVE = ON_ANDROID | ON_IOS,
    ON_ALL = ON_NATIVE | ON_WEB,
} Platforms;

enum { TOOL_MAX_PARAMETERS = 4, TOOL_MAX_ELEMENTS = 2 };

typedef struct {
    const char *name;
    const char *description;
    Platforms platforms;
    ToolTraits traits;
    Parameter parameters[TOOL_MAX_PARAMETERS + 1]; /* ends with a row of zeros */
} Tool;

/* Ends with a row of zeros. A name may have one row for each platform. */
extern const Tool tool_catalog[];

/* The first row of that name. NULL if there is none, or if `name` is NULL. */
const Tool *tool_find(const char *name);

/* The row of that name for a platform. NULL if the platform has no such tool. */
const Tool *tool_find_on(const char *name, ScreenKind kind);

/* Whether the tool of that name has any of `traits`. False for a name that has no row. */
bool tool_has(const char *name, ToolTraits traits);

/* The name of the first tool that has the trait. */
const char *tool_name_with(ToolTraits trait);

/* Whether the model and MCP clients may call it. */
bool tool_is_offered(const Tool *tool, ScreenKind kind, bool with_picture);

/* NULL if the tool has no parameter of that name. */
const Parameter *tool_parameter(const Tool *tool, const char *name);

/* The parameter that names a file to upload. NULL if there is none, or if `tool` is NULL. */
const Parameter *tool_file_parameter(const Tool *tool);

/* The tool's first (0), second (1) or later parameter of that type. NULL if there is none, or if
 * `tool` is NULL. */
const Parameter *tool_parameter_of_type(const Tool *tool, ParameterType type, int index);

/* A call's argument for that parameter, or NULL. */
const json_t *tool_argument_of_type(const char *name, const json_t *arguments, ParameterType type,
                                    int index);

/* `value` is NULL if the call lacks it. Fails with INVALID_ARGUMENT, saying what it must be. */
bool tool_check_argument(const Tool *tool, const Parameter *parameter, const json_t *value,
                         GError **error);

/* The name of the type in a JSON schema. */
const char *tool_json_type(ParameterType type);

/* How long a call of `wait` may take. */
gint64 tool_wait_seconds(const json_t *arguments);
