/* A provider's error, in any of the shapes that servers and gateways give it. */
#pragma once

#include "base/json_doc.h"
#include "http/http.h"

#include <stdbool.h>

typedef struct {
    long status;            /* HTTP's, or the one that an error within a 200 stands for */
    const char *text;       /* the status, the codes and the message */
    bool is_transient;      /* the same request may succeed later */
    bool bad_call;          /* the server could not parse what the model wrote */
    const char *generation; /* what that was, or NULL */
} LlmProviderError;

/* False if the reply is no error. `document` is its body, or NULL if that is not JSON. */
bool llm_provider_error_read(LlmProviderError *failure, Arena *arena, const HttpReply *http,
                             const json_t *document);
