#include "skill_store/vector.h"

#include <math.h>

G_STATIC_ASSERT(EMBEDDING_MOST_DIMENSIONS < G_MAXINT32 / (G_MININT8 * G_MININT8));

static gint32 product(Vector a, Vector b)
{
    gint32 sum = 0;
    for (size_t i = 0; i < a.size; i++)
        sum += a.values[i] * b.values[i];
    return sum;
}

Vector vector_of_bytes(const void *bytes, size_t size)
{
    Vector vector = {bytes, size <= EMBEDDING_MOST_DIMENSIONS ? size : 0, 0};
    vector.length = sqrt(product(vector, vector));
    return vector;
}

Vector vector_of_embedding(Arena *arena, Embedding embedding)
{
    double largest = 0;
    for (size_t i = 0; i < embedding.size; i++)
        largest = MAX(largest, fabs(embedding.values[i]));
    gint8 *values = ARENA_NEW(arena, gint8, embedding.size);
    for (size_t i = 0; i < embedding.size; i++)
        values[i] = (gint8)lround(embedding.values[i] / largest * G_MAXINT8);
    return vector_of_bytes(values, embedding.size);
}

bool vector_is_comparable(Vector a, Vector b)
{
    return a.size == b.size && a.length > 0 && b.length > 0;
}

double vector_cosine(Vector a, Vector b)
{
    return product(a, b) / (a.length * b.length);
}
