#include "language/suggestion.h"

#include "text_match/nearest.h"

const char *suggestion_find(Arena *arena, const char *word, const char *words)
{
    g_auto(GStrv) known = g_strsplit(words, ", ", -1);
    const GPtrArray *nearest =
        text_nearest(arena, word, (const char *const *)known, g_strv_length(known), 1);
    return nearest->len > 0 ? arena_strdup(arena, nearest->pdata[0]) : NULL;
}
