/* Texts that a person wrote with * for any text. \* is a star itself. Pure. */
#pragma once

#include "base/json_doc.h"
#include "text_match/text_match.h"

/* The literal texts before, between and after the wildcards. */
typedef GPtrArray Wildcard;

/* Fills in the variables, whose texts are literal. NULL for a NULL template. */
const Wildcard *wildcard_parse(Arena *arena, const char *template, const json_t *values);

bool wildcard_matches(const Wildcard *wildcard, const char *text, TextCase sensitivity);

/* The same, but the match may also end just before `separator`. */
bool wildcard_matches_until(const Wildcard *wildcard, const char *text, const char *separator,
                            TextCase sensitivity);

/* A template that matches only `text`, which must hold no {{. */
const char *wildcard_escape(Arena *arena, const char *text);
