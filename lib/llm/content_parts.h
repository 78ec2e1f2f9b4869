/* Reads the shapes that the providers' replies share. Any value may be NULL, or of a wrong type. */
#pragma once

#include "llm/provider.h"

/* Whether the object's "type" is `type`. */
bool llm_part_is(const json_t *part, const char *type);

/* The first of a list's parts that has this type, or NULL. */
const json_t *llm_parts_find(const json_t *parts, const char *type);

/* Appends the "text" of each of a list's parts that has this type. A string in place of the list
 * is appended whole. */
void llm_parts_append(GString *text, const json_t *parts, const char *type, const char *separator);

/* The same as a new text: trimmed, and NULL if it is empty. */
const char *llm_parts_join(Arena *arena, const json_t *parts, const char *type,
                           const char *separator);

/* A count of tokens, or 0. Three of them can be added without overflow. */
guint32 llm_part_count(const json_t *object, const char *key);

/* A provider's name for a way to end. An array of these ends with a NULL name. */
typedef struct {
    const char *name;
    LlmEnding ending;
} LlmEndingName;

/* Sets the ending and its cause, if the name is among `names`. */
void llm_completion_end(LlmCompletion *completion, const LlmEndingName *names, const char *name);
