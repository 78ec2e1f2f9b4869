#include "text_match/folding.h"

enum {
    FIRST_NON_ASCII = 0x80,
    SHARP_S = 0xDF,
    DOT_ABOVE = 0x307,
    FINAL_SIGMA = 0x3C2,
    SIGMA = 0x3C3,
    ELLIPSIS = 0x2026,
    MINUS = 0x2212,
    LONGEST_DECOMPOSITION = G_UNICHAR_MAX_DECOMPOSITION_LENGTH,
};

gunichar text_plain_character(gunichar character)
{
    if (g_unichar_isspace(character))
        return ' ';
    if (character < FIRST_NON_ASCII)
        return character;
    if (g_utf8_strchr("‘’‚‛ʼ′´", -1, character))
        return '\'';
    if (g_utf8_strchr("“”„‟″", -1, character))
        return '"';
    if (character == MINUS || g_unichar_type(character) == G_UNICODE_DASH_PUNCTUATION)
        return '-';
    return character;
}

/* Such as a soft hyphen, a direction mark, or an emoji's variation selector. */
static bool is_invisible(gunichar character)
{
    if (character < FIRST_NON_ASCII)
        return false;
    return g_unichar_type(character) == G_UNICODE_FORMAT ||
           (character >= 0xFE00 && character <= 0xFE0F);
}

/* An accent, or a vowel or final consonant of a decomposed Hangul syllable. */
static bool joins_previous(gunichar character)
{
    return character >= FIRST_NON_ASCII && g_unichar_iszerowidth(character);
}

/* Full-width forms, ligatures and the ellipsis look like what they decompose to. Other
 * compatibility forms do not: "m²" is not "m2". */
static bool looks_like_its_parts(gunichar character)
{
    return character == ELLIPSIS || (character >= 0xFB00 && character <= 0xFB06) ||
           (character >= 0xFF01 && character <= 0xFFEE);
}

const char *folding_skip_blank(const char *text)
{
    while (g_unichar_isspace(g_utf8_get_char(text)) || is_invisible(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return text;
}

static void push(FoldedReader *reader, gunichar character)
{
    if (reader->sensitivity == TEXT_SAME_CASE) {
        reader->pending[reader->count++] = character;
        return;
    }
    gunichar lower = g_unichar_tolower(character);
    bool follows_i = reader->count > 0 && reader->pending[reader->count - 1] == 'i';
    if (lower == DOT_ABOVE && follows_i) /* what is left of a Turkish İ */
        return;
    if (lower == SHARP_S) {
        reader->pending[reader->count++] = 's';
        lower = 's';
    }
    reader->pending[reader->count++] = lower == FINAL_SIGMA ? SIGMA : lower;
}

static void read_character(FoldedReader *reader)
{
    gunichar character = g_utf8_get_char(reader->rest);
    reader->rest = g_utf8_next_char(reader->rest);
    if (character < FIRST_NON_ASCII) {
        push(reader, character);
        return;
    }
    if (is_invisible(character))
        return;
    gunichar parts[LONGEST_DECOMPOSITION];
    gsize count = g_unichar_fully_decompose(character, looks_like_its_parts(character), parts,
                                            G_N_ELEMENTS(parts));
    for (gsize i = 0; i < count; i++)
        push(reader, text_plain_character(parts[i]));
}

static void read_letter(FoldedReader *reader)
{
    reader->count = reader->next = 0;
    if (g_unichar_isspace(g_utf8_get_char(reader->rest))) {
        reader->rest = folding_skip_blank(reader->rest);
        push(reader, ' ');
        return;
    }
    read_character(reader);
    while (joins_previous(g_utf8_get_char(reader->rest)) &&
           reader->count + LONGEST_DECOMPOSITION < FOLDED_READER_CAPACITY)
        read_character(reader);
    if (reader->count > 1)
        g_unicode_canonical_ordering(reader->pending, (gsize)reader->count);
}

void folded_reader_init(FoldedReader *reader, const char *text, TextCase sensitivity)
{
    reader->rest = text;
    reader->sensitivity = sensitivity;
    reader->count = reader->next = 0;
}

gunichar folded_reader_next(FoldedReader *reader)
{
    while (reader->next == reader->count) {
        if (!*reader->rest)
            return 0;
        read_letter(reader);
    }
    return reader->pending[reader->next++];
}

bool folded_reader_is_at_boundary(const FoldedReader *reader)
{
    return reader->next == reader->count;
}
