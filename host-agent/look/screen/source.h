/* Takes a page source out of whatever it was saved in. */
#pragma once

#include "base/json_doc.h"

#include <stdbool.h>

/* One of the two is set. */
typedef struct {
    const char *xml;
    const json_t *json;
} Source;

/* Undoes a byte order mark, UTF-16 or a declared encoding, and the JSON of Appium's reply. Fails
 * with INVALID_ARGUMENT. */
bool source_open(Source *source, Arena *arena, const char *bytes, size_t size, GError **error);
