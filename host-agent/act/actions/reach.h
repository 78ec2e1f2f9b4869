/* Which elements a call could set off, as far as the screen tells. Where that is in doubt, an
 * element counts. Private to this folder. */
#pragma once

#include "actions/perform.h"

/* Of ScreenElement, from the screen that was last read. */
GPtrArray *reach_of_call(const ToolCall *call);

/* The same for the Enter key. */
GPtrArray *reach_of_enter(const ToolCall *call);

/* The element that the call names, or else the smallest under its point. NULL if there is none. */
const ScreenElement *reach_main_target(const ToolCall *call);

/* Whether the call may press Enter: as a key, after typing, or to close an iOS keyboard. */
bool reach_presses_enter(const ToolCall *call);
