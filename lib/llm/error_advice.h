/* What to tell a person when the provider could not be used. */
#pragma once

#include "llm/endpoint.h"
#include "llm/reply.h"

/* What to try, as words that can follow a semicolon. */
const char *llm_advise(Arena *arena, const LlmEndpoint *endpoint, const LlmReply *reply);
