/* Suggestions for a text that was not found. Pure. */
#pragma once

#include "base/arena.h"

/* At most `limit` of `texts` that resemble `wanted`, the nearest first and without repeats. */
GPtrArray *text_nearest(Arena *arena, const char *wanted, const char *const *texts, size_t count,
                        guint limit);
