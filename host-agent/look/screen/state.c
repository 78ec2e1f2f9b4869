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
