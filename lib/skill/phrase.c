#include "skill/phrase.h"

#include "text_match/text_match.h"

#include <string.h>

enum { MOST_WORDS = 6 };

/* Words that join, order, count, limit or negate. Beyond English, only the commonest are known. */
static const char joiners[] =
    " & + - / > | -> after afterward afterwards again all also and before both but each either "
    "every "
    "everything except finally if instead later never next no nor not nothing once only or "
    "otherwise please plus so than then thrice times too twice unless until when whenever while "
    "without "
    " dann danach und et puis ensuite y luego después e poi depois en daarna и потом затем ";

/* A thing's name may start with one of these ("call mom"), but one further on starts an order. */
static const char verbs[] =
    " add buy call cancel change check choose clear click close complete delete disable enable "
    "enter erase go make mark move open pay press put remove rename save select send set share "
    "submit switch tap turn type uncheck ";

/* What starts with one of these in lower case is described, and not given: "my location". */
static const char determiners[] = " a an another any anything her him his it my our some something "
                                  "that the their them these this those today's tomorrow's your ";

/* At a goal's end, these may say where or how: "milk to the other list". */
static const char prepositions[] =
    " as at by for from in into off on onto out to under using via with ";

/* Scripts without spaces: their "and", "then" and "after". */
static const char *const unspaced_joiners[] = {
    "然后", "然後", "并", "並", "再", "和", "之后", "之後", "そして", "から", "して", "그리고",
};

/* 0 if the character opens no quotation. */
static gunichar closing_quote(gunichar opening)
{
    static const char *const pairs[] = {"\"\"", "''", "«»", "»«", "‹›", "「」", "『』", "《》"};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (g_utf8_get_char(pairs[i]) == text_plain_character(opening))
            return g_utf8_get_char(g_utf8_next_char(pairs[i]));
    }
    return 0;
}

bool phrase_opens_quote(gunichar character)
{
    return closing_quote(character) != 0;
}

bool phrase_closes_quote(gunichar opening, gunichar character)
{
    return character && closing_quote(opening) == text_plain_character(character);
}

const char *phrase_find_quote(const char *text, gunichar quote)
{
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar next = g_utf8_get_char(g_utf8_next_char(text));
        bool is_apostrophe =
            closing_quote(quote) == '\'' && g_unichar_isalpha(next) && !g_unichar_iswide(next);
        if (phrase_closes_quote(quote, g_utf8_get_char(text)) && !is_apostrophe)
            return text;
    }
    return NULL;
}

static bool is_listed(const char *list, const char *word)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return strstr(list, spaced) != NULL;
}

/* A mark inside a word or a number is part of it: "example.com", "1,000", "7:30". */
static bool is_break_at(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    bool ends_word = !at[1] || at[1] == ' ';
    return g_utf8_strchr(";\"“”()\n\r，。；、！？—–→", -1, character) ||
           (character == ',' && !g_ascii_isdigit(at[1])) ||
           (character < 0x80 && strchr(":.!?", *at) && ends_word);
}

/* With one space between them. NULL if punctuation divides it, or it has space at an end. */
static char *lower_case_words(Phrase phrase)
{
    g_autofree char *text = g_utf8_strdown(phrase.text, (gssize)phrase.size);
    g_autoptr(GString) folded = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_space = g_unichar_isspace(character);
        if (is_break_at(at) || (is_space && (at == text || !*g_utf8_next_char(at))))
            return NULL;
        if (!is_space || !g_str_has_suffix(folded->str, " "))
            g_string_append_unichar(folded, is_space ? ' ' : character);
    }
    return g_string_free(g_steal_pointer(&folded), FALSE);
}

bool phrase_is_one_thing(Phrase phrase)
{
    g_autofree char *text = lower_case_words(phrase);
    if (!text || is_listed(" all both everything nothing ", text))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(unspaced_joiners); i++) {
        if (strstr(text, unspaced_joiners[i]))
            return false;
    }
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (int i = 0; words[i]; i++) {
        bool is_alone = i == 0 && !words[1];
        if (i == MOST_WORDS || (!is_alone && is_listed(joiners, words[i])) ||
            (i > 0 && is_listed(verbs, words[i])))
            return false;
    }
    return true;
}

bool phrase_is_literal(Phrase phrase, bool ends_goal)
{
    g_autofree char *text = g_strndup(phrase.text, phrase.size);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (int i = 0; words[i]; i++) {
        if (i == 0 ? is_listed(determiners, words[i])
                   : ends_goal && is_listed(prepositions, words[i]))
            return false;
    }
    return true;
}
