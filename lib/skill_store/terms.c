#include "skill_store/terms.h"

#include "search_terms/search_terms.h"

#include <string.h>

/* Cutting words short makes a fair stemmer for most languages that change their words' ends. */
enum { STEM_CHARACTERS = 6 };

static GPtrArray *stems_of(Arena *arena, const char *words, guint limit)
{
    GPtrArray *stems = arena_list(arena);
    GHashTable *seen = arena_text_table(arena);
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    for (char **word = list; *word && stems->len < limit; word++) {
        glong length = g_utf8_strlen(*word, -1);
        length -= length > 3 && g_str_has_suffix(*word, "s");
        g_autofree char *start = g_utf8_substring(*word, 0, MIN(length, STEM_CHARACTERS));
        char *stem = arena_printf(arena, " %s ", start);
        if (g_hash_table_add(seen, stem))
            g_ptr_array_add(stems, stem);
    }
    return stems;
}

const char *terms_of_text(Arena *arena, const char *text)
{
    const GPtrArray *stems = stems_of(arena, search_terms_of_text(arena, text), G_MAXUINT);
    GString *terms = g_string_append_c(arena_string(arena), ' ');
    for (guint i = 0; i < stems->len; i++)
        g_string_append(terms, (const char *)stems->pdata[i] + 1);
    return terms->str;
}

GPtrArray *terms_of_query(Arena *arena, const char *query, guint limit)
{
    return stems_of(arena, search_terms_of_query(arena, query), limit);
}
