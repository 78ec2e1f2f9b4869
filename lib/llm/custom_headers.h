/* The headers that a user adds to each request: "Name: value", one on each line. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* The error continues a sentence that starts with the setting's name, and quotes no value. */
bool llm_custom_headers_check(const char *text, GError **error);

/* Each as "Name: value". `text` has passed that check, or is NULL. */
GPtrArray *llm_custom_headers_parse(Arena *arena, const char *text);

/* Adds `custom` to `headers`, each in place of any that has the same name. */
void llm_custom_headers_apply(GPtrArray *headers, const GPtrArray *custom);
