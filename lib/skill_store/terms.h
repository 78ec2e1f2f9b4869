/* Text as the stems by which skills are found. Pure. Private to this folder.
 * Stems are stored, so a change here needs a migration that makes them again. */
#pragma once

#include "base/arena.h"

/* With a space before and after each. */
const char *terms_of_text(Arena *arena, const char *text);

/* The first `limit` distinct ones, each between two spaces, so that strstr finds it in the above.
 */
GPtrArray *terms_of_query(Arena *arena, const char *query, guint limit);
