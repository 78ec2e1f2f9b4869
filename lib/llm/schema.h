/* The part of JSON Schema that calls are held to: `required`, and each property's `type` and
 * `enum`. Both functions fail with INVALID_ARGUMENT. */
#pragma once

#include "base/json_doc.h"

#include <stdbool.h>

/* Whether `schema` describes an object, and declares each property that it requires. */
bool llm_schema_check(const json_t *schema, GError **error);

/* A new object with the declared members of `given`, each converted to its declared type where that
 * loses nothing. An optional member that does not fit is left out if it is null or blank or its
 * property has an `enum`, and is otherwise wrong. A required string may be blank only if its
 * property says "minLength": 0. The error names every member that is wrong. */
json_t *llm_schema_fit(Arena *arena, const json_t *schema, const json_t *given, GError **error);
