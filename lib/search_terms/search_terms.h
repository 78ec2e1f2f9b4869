/* Text as search terms, the same for both engines. Pure.
 *
 * A term is a run of letters and digits, folded for case and width. Scripts that are written with
 * no spaces, such as Chinese and Japanese, have each character and each pair of neighbours as
 * terms. */
#pragma once

#include "base/arena.h"

/* Each term of a stored text once, with spaces between. */
const char *search_terms_of_text(Arena *arena, const char *text);

/* The terms that a text must have in order to match `query`, likewise. */
const char *search_terms_of_query(Arena *arena, const char *query);
