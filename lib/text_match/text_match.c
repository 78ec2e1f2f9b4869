#include "text_match/text_match.h"

#include "text_match/folding.h"

#include <string.h>

enum { SHORTEST_SHARED_WORD = 4 }; /* in bytes */

/* The next character, or 0 if only white space is left. */
static gunichar next_before_end(FoldedReader *reader)
{
    gunichar character = folded_reader_next(reader);
    return character == ' ' && !*reader->rest ? 0 : character;
}

bool text_same(const char *a, const char *b, TextCase sensitivity)
{
    FoldedReader first, second;
    folded_reader_init(&first, folding_skip_blank(a ? a : ""), sensitivity);
    folded_reader_init(&second, folding_skip_blank(b ? b : ""), sensitivity);
    for (;;) {
        gunichar character = next_before_end(&first);
        if (character != next_before_end(&second))
            return false;
        if (!character)
            return true;
    }
}

static const char *skip_prefix(const char *text, const char *prefix, TextCase sensitivity,
                               gunichar (*next_of_prefix)(FoldedReader *))
{
    FoldedReader actual, wanted;
    folded_reader_init(&actual, text, sensitivity);
    folded_reader_init(&wanted, prefix, sensitivity);
    for (gunichar character; (character = next_of_prefix(&wanted));) {
        if (character != folded_reader_next(&actual))
            return NULL;
    }
    return folded_reader_is_at_boundary(&actual) ? actual.rest : NULL;
}

const char *text_skip_prefix(const char *text, const char *prefix, TextCase sensitivity)
{
    return skip_prefix(text, prefix, sensitivity, folded_reader_next);
}

/* Scripts with wide characters put no spaces between words. */
static bool is_in_word(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    bool is_accent = g_unichar_combining_class(character) != 0;
    return (g_unichar_isalnum(character) || is_accent) && !g_unichar_iswide(character);
}

/* The point of "5.50", the comma of "1,000" or the colon of "7:30". */
static bool is_inside_number(const char *text, const char *at)
{
    return at > text && *at && strchr(".,:", *at) && g_ascii_isdigit(at[-1]) &&
           g_ascii_isdigit(at[1]);
}

static bool is_word_boundary(const char *text, const char *at)
{
    if (at == text || !*at)
        return true;
    if (is_in_word(g_utf8_prev_char(at)) && is_in_word(at))
        return false;
    return !is_inside_number(text, at) && !is_inside_number(text, at - 1);
}

const char *text_phrase_end(const char *text, const char *at, const char *phrase,
                            TextCase sensitivity)
{
    const char *end = skip_prefix(at, folding_skip_blank(phrase), sensitivity, next_before_end);
    if (!end || end == at)
        return NULL;
    return is_word_boundary(text, at) && is_word_boundary(text, end) ? end : NULL;
}

TextSpan text_find(const char *text, const char *phrase, TextCase sensitivity)
{
    if (!text || !phrase)
        return (TextSpan){0};
    for (const char *at = folding_skip_blank(text); *at;
         at = folding_skip_blank(g_utf8_next_char(at))) {
        if (at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(*at))
            continue;
        const char *end = text_phrase_end(text, at, phrase, sensitivity);
        if (end)
            return (TextSpan){at, end};
    }
    return (TextSpan){0};
}

bool text_contains(const char *text, const char *phrase)
{
    return text_find(text, phrase, TEXT_ANY_CASE).start != NULL;
}

bool text_contains_in_case(const char *text, const char *phrase)
{
    return text_find(text, phrase, TEXT_SAME_CASE).start != NULL;
}

const char *text_spelling(Arena *arena, const char *text, const char *phrase)
{
    TextSpan span = text_find(text, phrase, TEXT_SAME_CASE);
    if (!span.start)
        span = text_find(text, phrase, TEXT_ANY_CASE);
    return span.start ? arena_copy(arena, span.start, (size_t)(span.end - span.start)) : NULL;
}

const char *text_between(Arena *arena, const char *text, const char *prefix, const char *suffix)
{
    const char *start = text_skip_prefix(text, prefix, TEXT_ANY_CASE);
    if (!start)
        return NULL;
    for (const char *end = start; *end;) {
        end = g_utf8_next_char(end);
        const char *rest = text_skip_prefix(end, suffix, TEXT_ANY_CASE);
        if (rest && !*rest)
            return arena_copy(arena, start, (size_t)(end - start));
    }
    return NULL;
}

bool text_is_one_of(const char *text, const char *choices)
{
    g_auto(GStrv) list = g_strsplit(choices, "|", -1);
    for (char **choice = list; text && *choice; choice++) {
        if (text_same(text, *choice, TEXT_ANY_CASE))
            return true;
    }
    return false;
}

int text_count_shared_words(const char *text, const char *phrase)
{
    g_auto(GStrv) words = g_str_tokenize_and_fold(phrase ? phrase : "", NULL, NULL);
    int count = 0;
    for (char **word = words; *word; word++)
        count += strlen(*word) >= SHORTEST_SHARED_WORD && text_contains(text, *word);
    return count;
}

const char *text_fold(Arena *arena, const char *text)
{
    GString *folded = arena_string(arena);
    FoldedReader reader;
    folded_reader_init(&reader, folding_skip_blank(text), TEXT_ANY_CASE);
    for (gunichar character; (character = next_before_end(&reader));)
        g_string_append_unichar(folded, character);
    return folded->str;
}
