/* The named values of a span or a resource. Private to this folder. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    Arena *arena;
    GPtrArray *list; /* of Pb__Attribute, which point to the texts that they were given */
} Attributes;

Attributes attributes_new(Arena *arena);

/* Adds nothing for NULL. */
void attribute_text(Attributes attributes, const char *key, const char *text);
void attribute_number(Attributes attributes, const char *key, gint64 number);
void attribute_truth(Attributes attributes, const char *key, bool truth);
