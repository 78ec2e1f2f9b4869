/* The last stage for every platform: masks, shortens, names and numbers a draft's elements. */
#pragma once

#include "screen/draft.h"

/* The screen lives in `arena`, and shares no memory with the draft. */
Screen *listing_make(Arena *arena, const Draft *draft, const ScreenSecret *secrets);
