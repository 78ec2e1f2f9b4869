/* Templates, in which {{name}} stands for a parameter, and goals that are worded as one. Pure. */
#pragma once

#include "base/json_doc.h"

#include <stdbool.h>

/* The length of the name if `text` starts with {{name}}, and otherwise 0. */
size_t wording_name_length(const char *text);

/* The names that a template uses, in order, each as often as it does. */
GPtrArray *wording_names(Arena *arena, const char *template);

/* The template with each name that `values` has replaced by its text, which is not looked into.
 * NULL passes through. */
const char *wording_fill(Arena *arena, const char *template, const json_t *values);

/* The reverse: `text` with {{name}} wherever it has one of `values` as whole words, in any case.
 * NULL passes through. */
const char *wording_from_text(Arena *arena, const char *text, const json_t *values);

/* The values that make `wording` into `goal`, as an object of texts. The rest is compared as
 * text_match.h says, and a final full stop does not count.
 *
 * NULL if there are none, if there is more than one way to read them, or if an unquoted value could
 * be a description or hold a further instruction. It is quick to say no, so it suits a scan over
 * all skills. */
json_t *wording_match(Arena *arena, const char *wording, const char *goal);

/* The same for a goal that was made from `known`, an object of texts that may be NULL. Each of
 * those is one value, whatever it holds. */
json_t *wording_match_known(Arena *arena, const char *wording, const char *goal,
                            const json_t *known);

/* The texts that a goal puts in quotes, of any language's kind. */
GPtrArray *wording_quoted_values(Arena *arena, const char *goal);

/* The wording in lower case, with plain spacing and quotes, and without its parameters' names. */
const char *wording_shape(Arena *arena, const char *wording);
