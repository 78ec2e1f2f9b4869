/* Asks an OpenAI-compatible endpoint for the embeddings of texts. */
#pragma once

#include "base/deadline.h"
#include "llm/embedding_settings.h"

enum { EMBEDDING_MOST_DIMENSIONS = 8192 };

typedef struct {
    const double *values; /* not all zero */
    size_t size;
} Embedding;

/* Any number of threads may use one at once. */
typedef struct Embedder Embedder;

/* Lives as long as the arena, borrows nothing, and sends nothing. NULL with no error if the
 * settings are empty. Fails with INVALID_ARGUMENT, naming the variable, if they are incomplete. */
Embedder *embedder_new(Arena *arena, const EmbeddingSettings *settings, GError **error);

const char *embedder_model(const Embedder *embedder);

/* One for each text, in order and all of one size, from a single request.
 *
 * Fails with INVALID_ARGUMENT if the endpoint refuses the request as it stands, as it may for a
 * long text, with FAILED_PRECONDITION for any other bad answer, and with UNAVAILABLE if none came
 * before the deadline. No error holds a key. */
const Embedding *embedder_embed(Embedder *embedder, Arena *arena, const char *const *texts,
                                size_t count, Deadline deadline, GError **error);
