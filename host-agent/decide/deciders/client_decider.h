/* The decider whose steps come from an MCP client, one call at a time. */
#pragma once

#include "task/decider.h"

/* Borrows its parts. */
typedef struct {
    const char *tool;
    const json_t *arguments; /* as the model would give them, with purpose and expected_outcome */
    int picture_width;       /* of the picture that the client has seen, or 0 */
} ClientCall;

/* Lives as long as `arena`. Each step is whatever `*next_call` holds at that time. */
Decider *client_decider_new(Arena *arena, const ClientCall *next_call);
