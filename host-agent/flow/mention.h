/* Where one text mentions another, as whole words. */
#pragma once

#include "base/json_doc.h"

#include <stdbool.h>

/* The first place from `from` on, within `text`; NULL if there is none. "5" is in neither "15" nor
 * "5.50". */
const char *mention_find(const char *text, const char *from, const char *phrase);

/* The same in any case: the phrase as `text` spells it, or NULL. Its own spelling goes first. */
const char *mention_spelling(Arena *arena, const char *text, const char *phrase);

/* `text` may be NULL. */
bool mention_is_exact(const char *text, const char *phrase);
bool mention_in_any_case(const char *text, const char *phrase);

/* Whether `word`, in any case, is among those of a list that has a bar before and after each. */
bool mention_is_listed(const char *list, const char *word);

/* How many of the longer words of `phrase` are in `text`, in any case. Either may be NULL. */
int mention_count_shared(const char *text, const char *phrase);

/* `text` with {{name}} in place of each mention, in any case, of one of `values`, an object of
 * texts. NULL passes through. */
const char *mention_replace(Arena *arena, const char *text, const json_t *values);
