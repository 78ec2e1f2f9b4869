/* Tells XML from JSON, and takes a page source out of Appium's reply. */
#pragma once

#include "base/json_doc.h"

#include <stdbool.h>

/* One of the two is set. */
typedef struct {
    const char *xml;
    const json_t *json;
} Source;

/* `bytes` are UTF-8. Fails with INVALID_ARGUMENT. */
bool source_open(Source *source, Arena *arena, const char *bytes, size_t size, GError **error);
