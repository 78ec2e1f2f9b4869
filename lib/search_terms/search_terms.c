#include "search_terms/search_terms.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_TERM = 64, PIECE_BYTES = 2048, PROLONGED_SOUND_MARK = 0x30FC };

typedef enum { RUN_GAP, RUN_WORD, RUN_UNSPACED } RunKind;

typedef struct {
    Arena *arena;
    GHashTable *seen;
    GString *list;
    bool is_query;
} Terms;

static RunKind kind_of(gunichar c)
{
    if (c < 0x80)
        return g_ascii_isalnum(c) ? RUN_WORD : RUN_GAP;
    if (!g_unichar_isalnum(c) && !g_unichar_ismark(c))
        return RUN_GAP;
    switch (g_unichar_get_script(c)) {
    case G_UNICODE_SCRIPT_HAN:
    case G_UNICODE_SCRIPT_HIRAGANA:
    case G_UNICODE_SCRIPT_KATAKANA:
    case G_UNICODE_SCRIPT_HANGUL: /* it has spaces, but particles join its words */
    case G_UNICODE_SCRIPT_THAI:
        return RUN_UNSPACED;
    default:
        return c == PROLONGED_SOUND_MARK ? RUN_UNSPACED : RUN_WORD;
    }
}

static void add(Terms *terms, const char *start, const char *end)
{
    const char *whole = arena_copy(terms->arena, start, (size_t)(end - start));
    const char *term = text_shorten(terms->arena, whole, LONGEST_TERM, "");
    if (!g_hash_table_add(terms->seen, (char *)term))
        return;
    if (terms->list->len > 0)
        g_string_append_c(terms->list, ' ');
    g_string_append(terms->list, term);
}

/* A query's pairs imply their characters. */
static void add_unspaced(Terms *terms, const char *start, const char *end)
{
    bool wants_singles = !terms->is_query || g_utf8_next_char(start) == end;
    for (const char *at = start; at < end; at = g_utf8_next_char(at)) {
        const char *next = g_utf8_next_char(at);
        if (wants_singles)
            add(terms, at, next);
        if (next < end)
            add(terms, at, g_utf8_next_char(next));
    }
}

/* Normalizing takes time that grows with the square of the length, so it is done in pieces. A piece
 * ends at a space if it has one, since a letter and its accent belong together. */
static const char *fold(Arena *arena, const char *text)
{
    if (g_str_is_ascii(text))
        return arena_adopt(arena, g_ascii_strdown(text, -1), g_free);
    GString *folded = arena_string(arena);
    while (*text) {
        const char *piece = text_shorten(arena, text, PIECE_BYTES, "");
        const char *space = piece == text ? NULL : strrchr(piece, ' ');
        size_t length = space ? (size_t)(space - piece) + 1 : strlen(piece);
        g_autofree char *normal = g_utf8_normalize(piece, (gssize)length, G_NORMALIZE_NFKC);
        g_autofree char *lower = g_utf8_casefold(normal, -1);
        g_string_append(folded, lower);
        text += length;
    }
    g_string_replace(folded, "i\u0307", "i",
                     0); /* what is left of a Turkish capital I with a dot */
    return folded->str;
}

static const char *terms_of(Arena *arena, const char *text, bool is_query)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char *folded = fold(scratch, text_mend(scratch, text, strlen(text)));
    Terms terms = {scratch, seen, arena_string(arena), is_query};
    for (const char *start = folded, *end = folded; *start; start = end) {
        /* A mark that follows no letter, such as an emoji's variation selector, starts no word. */
        gunichar first = g_utf8_get_char(start);
        RunKind kind = g_unichar_ismark(first) ? RUN_GAP : kind_of(first);
        end = g_utf8_next_char(start);
        while (*end && kind_of(g_utf8_get_char(end)) == kind)
            end = g_utf8_next_char(end);
        if (kind == RUN_WORD)
            add(&terms, start, end);
        else if (kind == RUN_UNSPACED)
            add_unspaced(&terms, start, end);
    }
    return terms.list->str;
}

const char *search_terms_of_text(Arena *arena, const char *text)
{
    return terms_of(arena, text, false);
}

const char *search_terms_of_query(Arena *arena, const char *query)
{
    return terms_of(arena, query, true);
}
