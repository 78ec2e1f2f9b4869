#include "screen/state.h"

const StateName state_names[] = {
    {"password", ELEMENT_PASSWORD, true},
    {"checked", ELEMENT_CHECKED, true},
    {"unchecked", ELEMENT_UNCHECKED, true},
    {"selected", ELEMENT_SELECTED, true},
    {"expanded", ELEMENT_EXPANDED, true},
    {"collapsed", ELEMENT_COLLAPSED, true},
    {"disabled", ELEMENT_DISABLED, true},
    {"focused", ELEMENT_FOCUSED, true},
    {"scrollable", ELEMENT_SCROLLABLE, true},
    {"covered", ELEMENT_COVERED, true},
    {"readonly", ELEMENT_READ_ONLY, true},
    {"multiple", ELEMENT_MULTIPLE, true},
    {"obscured", ELEMENT_OBSCURED, true},
    {"guessed", ELEMENT_LABEL_GUESSED, true},
    {"unreadable", ELEMENT_UNREADABLE, false},
    {"position", ELEMENT_VALUE_IS_POSITION, false},
    {"editable", ELEMENT_EDITABLE, false},
    {"secret", ELEMENT_SECRET, false},
    {0},
};

ElementState state_from_name(const char *name)
{
    for (const StateName *row = state_names; row->name; row++) {
        if (g_strcmp0(row->name, name) == 0)
            return row->bit;
    }
    return 0;
}

static const char *const INPUT_NAMES[] = {
    [INPUT_MULTILINE] = "multiline", [INPUT_NUMBER] = "number", [INPUT_EMAIL] = "email",
    [INPUT_PHONE] = "phone",         [INPUT_URL] = "url",       [INPUT_FILE] = "file",
    [INPUT_STEPPER] = "stepper",     [INPUT_DATE] = "date",     [INPUT_TIME] = "time",
    [INPUT_DATETIME] = "datetime",   [INPUT_MONTH] = "month",   [INPUT_WEEK] = "week",
    [INPUT_COLOR] = "color",
};

const char *input_name(InputKind kind)
{
    return INPUT_NAMES[kind];
}

InputKind input_from_name(const char *name)
{
    for (InputKind kind = INPUT_PLAIN; kind < G_N_ELEMENTS(INPUT_NAMES); kind++) {
        if (g_strcmp0(INPUT_NAMES[kind], name) == 0)
            return kind;
    }
    return INPUT_PLAIN;
}
