/* What a mistyped word may have been meant to be. Private to this folder. */
#pragma once

#include "base/arena.h"

/* `words` has ", " between them. NULL if none is near. */
const char *suggestion_find(Arena *arena, const char *word, const char *words);
