#include "skill/phrase.h"

#include <string.h>

enum { MOST_WORDS = 6 };

/* Words that join, order, count, limit or negate. Beyond English, only the commonest are known. */
static const char joiners[] =
    " & + after afterward afterwards again all also and before both but each either every "
    "everything except finally if instead later never next no nor not nothing once only or "
    "otherwise plus so than then thrice times too twice unless until when whenever while without "
    " dann danach und et puis ensuite y luego después e poi depois en daarna и потом затем ";

/* A thing's name may start with one of these ("call mom"), but one further on starts an order. */
static const char verbs[] =
    " add buy call cancel change check choose clear click close complete delete disable enable "
    "enter erase go make mark move open pay press put remove rename save select send set share "
    "submit switch tap turn type uncheck ";

/* Scripts without spaces: their "and", "then" and "after". */
static const char *const unspaced_joiners[] = {
    "然后", "然後", "并", "並", "再", "和", "之后", "之後", "そして", "から", "して", "그리고",
};

gunichar phrase_fold(gunichar character)
{
    switch (character) {
    case 0x2018:
    case 0x2019:
        return '\'';
    case 0x201C:
    case 0x201D:
        return '"';
    default:
        return g_unichar_tolower(character);
    }
}

bool phrase_is_quote(gunichar character)
{
    return character == '"' || character == '\'';
}

const char *phrase_find_quote(const char *text, gunichar quote)
{
    for (; *text; text = g_utf8_next_char(text)) {
        /* A letter follows an apostrophe. */
        if (phrase_fold(g_utf8_get_char(text)) == quote &&
            (quote == '"' || !g_unichar_isalpha(g_utf8_get_char(g_utf8_next_char(text)))))
            return text;
    }
    return NULL;
}

static bool is_listed(const char *list, const char *word)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return strstr(list, spaced) != NULL;
}

static bool has_break(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(unspaced_joiners); i++) {
        if (strstr(text, unspaced_joiners[i]))
            return true;
    }
    /* A mark inside a word or a number is part of it: "example.com", "1,000", "7:30". */
    return g_regex_match_simple(
        "[,:.!?](\\s|$)|,\\D|[;\"“”()\\n\\r，。；、！？—–→]|\\s[-/>|]+\\s|^\\s|\\s$", text, 0, 0);
}

bool phrase_is_one_thing(Phrase phrase)
{
    g_autofree char *text = g_utf8_strdown(phrase.text, (gssize)phrase.size);
    if (has_break(text))
        return false;
    g_auto(GStrv) words = g_regex_split_simple("\\s+", text, 0, 0);
    for (int i = 0; words[i]; i++) {
        bool is_alone = i == 0 && !words[1];
        if (i == MOST_WORDS || (!is_alone && is_listed(joiners, words[i])) ||
            (i > 0 && is_listed(verbs, words[i])))
            return false;
    }
    return !is_listed(" all both everything nothing ", text);
}
