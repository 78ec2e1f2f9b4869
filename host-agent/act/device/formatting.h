/* Tells a field's formatting from a change of the text. Pure. */
#pragma once

#include <stdbool.h>

/* Whether `shown` is `typed` with other separators: "(555) 123-4567" for "5551234567", or
 * "$1,200.00" for "1200". It is not if a letter, a digit or a sign is lost, added or changed, or if
 * a decimal point is added, as in "12.50" for "1250". */
bool formatting_keeps_text(const char *typed, const char *shown);
