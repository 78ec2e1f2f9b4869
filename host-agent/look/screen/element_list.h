/* The last stage for every platform: masks, shortens, names and numbers the raw elements. */
#pragma once

#include "screen/raw_screen.h"

/* The screen lives in `arena`, and shares no memory with `raw`. */
Screen *element_list_build(Arena *arena, const RawScreen *raw, const ScreenSecret *secrets);
