/* A provider's client: its connections, its retries, and the adaptations that it has learned. */
#pragma once

#include "llm/endpoint.h"
#include "llm/reply.h"

/* Any number of threads may use one at once. */
typedef struct LlmClient LlmClient;

/* Borrows `endpoint`, and lives as long as the arena. */
LlmClient *llm_client_new(Arena *arena, const LlmEndpoint *endpoint);

/* Sends the question until the model answers or the retries are used up, and returns the last
 * reply, whose reason is short and holds no credential. Each reply that was paid for but is no
 * decision, the last included, is added to `misses`. */
const LlmReply *llm_client_ask(LlmClient *client, Arena *arena, LlmQuestion question,
                               GPtrArray *misses, Deadline deadline);
