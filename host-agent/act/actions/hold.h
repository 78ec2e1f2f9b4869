/* Whether --confirm holds a call, judged by the screen that was last read. */
#pragma once

#include "actions/perform.h"

typedef struct {
    const char *reason;           /* in words; NULL if the call is not held */
    const ScreenElement *element; /* what it would act on; may be NULL */
} Hold;

/* For a call that tool_check has accepted. */
Hold hold_find(const ToolCall *call);

/* The same for pressing Enter now. */
Hold hold_find_for_enter(const ToolCall *call);

/* For a call that is held for a reason of the caller's own. */
Hold hold_because(const ToolCall *call, const char *reason);

/* An element's role and label: `button "Pay"`. */
const char *hold_name_element(Arena *arena, const ScreenElement *element);
