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

bool phrase_opens_quote(gunichar character);
bool phrase_closes_quote(gunichar opening, gunichar character);

/* Where the quotation that `text` is in ends; NULL if it does not. */
const char *phrase_find_quote(const char *text, gunichar quote);

/* False if the phrase could hold a condition or a further instruction. When unsure it is false,
 * which costs only a model call. */
bool phrase_is_one_thing(Phrase phrase);

/* False if it may describe a thing, or say where one goes, and so is not a text to type. */
bool phrase_is_literal(Phrase phrase, bool ends_goal);
