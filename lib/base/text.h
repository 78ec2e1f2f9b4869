/* Text is valid UTF-8 with no NUL. Bytes from outside become text where they enter a program. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Whether the bytes are text as they stand. */
bool text_is_sound(const char *bytes, size_t size);

/* The bytes as text: each NUL and each invalid byte becomes U+FFFD, and the rest is kept. */
char *text_mend(Arena *arena, const char *bytes, size_t size);

/* Without the white space at its ends; NULL if that leaves nothing, or if `text` is NULL. */
const char *text_trim(Arena *arena, const char *text);

/* `text` if it has at most `limit` bytes. Otherwise its start, cut between characters and followed
 * by `mark`, in at most `limit` bytes. `mark` must be shorter than `limit`. */
const char *text_shorten(Arena *arena, const char *text, size_t limit, const char *mark);

/* Any string as one line that a terminal or a log only displays: control characters, line breaks
 * and direction overrides are written as escapes. */
const char *text_printable(Arena *arena, const char *string);
void text_append_printable(GString *line, const char *bytes, size_t size);
