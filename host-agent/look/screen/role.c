#include "screen/role.h"

#include <glib.h>

static const struct {
    Role role;
    const char *name;
} NAMES[] = {
    {ROLE_BUTTON, "button"},     {ROLE_LINK, "link"},       {ROLE_TAB, "tab"},
    {ROLE_OPTION, "option"},     {ROLE_ROW, "row"},         {ROLE_FIELD, "field"},
    {ROLE_SELECT, "select"},     {ROLE_SLIDER, "slider"},   {ROLE_PICKER, "picker"},
    {ROLE_CHECKBOX, "checkbox"}, {ROLE_RADIO, "radio"},     {ROLE_SWITCH, "switch"},
    {ROLE_TEXT, "text"},         {ROLE_HEADING, "heading"}, {ROLE_IMAGE, "image"},
    {ROLE_PROGRESS, "progress"}, {ROLE_ITEM, "item"},       {ROLE_LIST, "list"},
    {ROLE_DIALOG, "dialog"},     {ROLE_FRAME, "frame"},     {ROLE_CANVAS, "canvas"},
};

const char *role_name(Role role)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (NAMES[i].role == role)
            return NAMES[i].name;
    }
    return "";
}

Role role_from_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (g_strcmp0(NAMES[i].name, name) == 0)
            return NAMES[i].role;
    }
    return ROLE_NONE;
}
