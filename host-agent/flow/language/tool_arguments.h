/* A tool step's arguments, from the texts that were written to the types of its row. Pure. */
#pragma once

#include "language/flow.h"
#include "language/variables.h"

/* All but the elements. A text that is not of its parameter's type stays a text, for
 * tool_check_argument to refuse. */
json_t *tool_arguments_fill(Arena *arena, const Statement *statement, const Values *values);

/* Fails with INVALID_ARGUMENT unless the platform has the tool and takes the sample arguments. */
bool tool_arguments_check(const Statement *statement, ScreenKind kind, GError **error);

/* The secrets that the step may type, as a text that mentions them: those that its author wrote.
 * NULL if a text from a screen could be taken for one of them. */
const char *tool_arguments_secrets(Arena *arena, const Statement *statement, const Values *values);
