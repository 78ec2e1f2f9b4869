/* Where a tool is of use. The compact prompt offers a tool only there, because a small model is
 * apt to pick whatever it is offered. */
#pragma once

#include "screen/screen.h"

/* Either function may be NULL. */
typedef struct {
    bool (*suits_screen)(const Screen *screen);          /* NULL: every screen */
    bool (*suits_element)(const ScreenElement *element); /* NULL: it needs no element */
} ToolFit;

/* NULL if the compact prompt never offers this tool. */
const ToolFit *tool_fit(const char *name);
