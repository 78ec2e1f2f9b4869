/* The texts of a screen, as a person reads them. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Past any white space, Unicode's included. */
const char *words_skip_space(const char *text);

/* Whether it is NULL or only white space. */
bool words_are_blank(const char *text);

/* With one space for each run of white space, and none at the ends. NULL if it is blank. */
const char *words_fold(Arena *arena, const char *text);

/* Whether `part` is in `text` as whole words: "5 min" is not in "15 minutes". */
bool words_hold(const char *text, const char *part);

/* Both, parted by " | ", or only the one that holds the other. Either may be blank; NULL if both
 * are. */
const char *words_join(Arena *arena, const char *first, const char *second);

/* "com.shop:id/addToCart_button" as "add to cart button". NULL if it holds no word. */
const char *words_from_identifier(Arena *arena, const char *identifier);
