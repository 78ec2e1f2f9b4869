/* JSON documents: Jansson, with arena lifetimes and the rule that every string is text.
 * Jansson's getters accept NULL, so lookups can be chained without checks. */
#pragma once

#include "base/arena.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Parses any JSON value. NUL, invalid UTF-8 and lone surrogates in strings become U+FFFD, whether
 * raw or escaped. Fails with INVALID_ARGUMENT, naming the line. */
json_t *json_doc_parse(Arena *arena, const char *bytes, size_t size, GError **error);

/* Hands the caller's reference to the arena, and returns it. */
json_t *json_doc_adopt(Arena *arena, json_t *value);

/* On one line, with keys in the order in which they were set. */
const char *json_doc_dump(Arena *arena, const json_t *value);

/* The string at `key`, or NULL if there is none. */
const char *json_doc_text(const json_t *object, const char *key);

/* A new reference to a string, mended if need be, or to null for NULL. */
json_t *json_doc_string(const char *string);
