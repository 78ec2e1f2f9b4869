/* The tools on offer, and the check that a call fits one of them. */
#pragma once

#include "base/json_doc.h"
#include "whytap/v1/host_service.pb-c.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    const char *description;
    json_t *schema;
} LlmTool;

typedef struct {
    const char *tool;
    const char *arguments_json; /* the executable ones, in the order of the schema */
    const char *purpose;        /* NULL if absent, as is the next */
    const char *expected_outcome;
} LlmCall;

/* An array that ends with a NULL name. Fails with INVALID_ARGUMENT. */
const LlmTool *llm_toolset_parse(Arena *arena, const Pb__PlanRequest *request, GError **error);

/* `arguments` is an object, or a string that encodes one, or NULL for none. The error's message is
 * fit to be shown to the model. */
bool llm_toolset_check(LlmCall *call, Arena *arena, const LlmTool *tools, const char *name,
                       const json_t *arguments, GError **error);
