/* The web's reader. The browser alone knows what shows and what a touch reaches, so the script in
 * web/ does the choosing, and this takes its answer, trusting none of it. */
#pragma once

#include "screen/draft.h"

/* Fails with INVALID_ARGUMENT. */
bool web_read(Draft *draft, Arena *arena, const json_t *page, GError **error);
