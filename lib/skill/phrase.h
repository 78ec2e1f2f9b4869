/* Which parts of a sentence are safe to take as one value. Private to this folder. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { PHRASE_LONGEST_BARE = 200 }; /* bytes of a value that is not in quotes */

/* Part of a text, cut between characters. */
typedef struct {
    const char *text;
    size_t size;
} Phrase;

/* In lower case, and a curly quote as a straight one. */
gunichar phrase_fold(gunichar character);

/* For a folded character. */
bool phrase_is_quote(gunichar character);

/* Where the quotation that `text` is in ends; NULL if it does not. */
const char *phrase_find_quote(const char *text, gunichar quote);

/* False if the phrase could hold a condition or a further instruction. A wrong false costs one
 * model call, and a wrong true does the wrong thing, so it leans to false. */
bool phrase_is_one_thing(Phrase phrase);

/* False if it may describe a thing, or say where one goes, and so is not a text to type. */
bool phrase_is_literal(Phrase phrase, bool ends_goal);
