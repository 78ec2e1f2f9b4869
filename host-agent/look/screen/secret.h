/* Finds secrets in the texts of a screen. */
#pragma once

#include "screen/screen.h"

/* `text` with each secret replaced by its mask, or `text` itself if it holds none or is NULL.
 * A secret is also found with white space or "|" between its characters, or punctuation between
 * its digits, and as a URL, JSON or XML escapes it. A mask in `text` stays as it is. */
const char *secret_mask(Arena *arena, const ScreenSecret *secrets, const char *text);
