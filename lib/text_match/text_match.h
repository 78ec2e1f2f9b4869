/* Compares texts as a person reads them, for targets, checks, pages and wordings alike. Pure.
 *
 * These differences never count: curly and straight quotes, the kinds of dash, the kinds and the
 * amount of white space, "…" and "...", Unicode's normal forms, full-width letters, and invisible
 * characters. Case does not count either, unless a function takes a TextCase. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef enum { TEXT_ANY_CASE, TEXT_SAME_CASE } TextCase;

/* A part of a text, cut between characters. `start` is NULL if there is none. */
typedef struct {
    const char *start, *end;
} TextSpan;

/* Whether both read the same. White space at their ends does not count, and NULL is empty. */
bool text_same(const char *a, const char *b, TextCase sensitivity);

/* If `text` starts with `prefix`, the rest of `text`. Otherwise NULL. */
const char *text_skip_prefix(const char *text, const char *prefix, TextCase sensitivity);

/* Where `phrase` ends if it stands at `at` in `text` as whole words. Otherwise NULL. */
const char *text_phrase_end(const char *text, const char *at, const char *phrase,
                            TextCase sensitivity);

/* The first place where `text` has `phrase` as whole words: "5" is in neither "15" nor "5.50".
 * Either may be NULL, and a blank phrase is nowhere. */
TextSpan text_find(const char *text, const char *phrase, TextCase sensitivity);

/* Whether text_find finds it, in any case or in its own. */
bool text_contains(const char *text, const char *phrase);
bool text_contains_in_case(const char *text, const char *phrase);

/* `phrase` as `text` spells it, or NULL. A match in the phrase's own case is preferred. */
const char *text_spelling(Arena *arena, const char *text, const char *phrase);

/* What `text` has between its start `prefix` and its end `suffix`. NULL if that is nothing, or if
 * it starts or ends otherwise. */
const char *text_between(Arena *arena, const char *text, const char *prefix, const char *suffix);

/* Whether `text` is one of `choices`, such as "yes|no|not now". False for NULL. */
bool text_is_one_of(const char *text, const char *choices);

/* How many of the longer words of `phrase` are in `text`. Either may be NULL. */
int text_count_shared_words(const char *text, const char *phrase);

/* A text that is equal, byte for byte, for any two that text_same takes for the same in any case.
 * It is for comparing, and not for showing. */
const char *text_fold(Arena *arena, const char *text);

/* A quote, a dash or a space as its plain ASCII form. Any other character is returned as it is. */
gunichar text_plain_character(gunichar character);
