/* Embeddings at one byte for each dimension, which moves a cosine by about 0.001. Pure. Private to
 * this folder. */
#pragma once

#include "llm/embedder.h"

typedef struct {
    const gint8 *values;
    size_t size; /* 0 for no vector */
    double length;
} Vector;

/* Borrows the bytes. */
Vector vector_of_bytes(const void *bytes, size_t size);

Vector vector_of_embedding(Arena *arena, Embedding embedding);

/* Whether they have the same size, and neither is zero. */
bool vector_is_comparable(Vector a, Vector b);

double vector_cosine(Vector a, Vector b);
