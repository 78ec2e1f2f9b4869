/* The web's reader. Only the browser knows what is visible and what a touch reaches, so read.js
 * chooses the elements. This parses its result, which the page could have tampered with. */
#pragma once

#include "screen/raw_screen.h"

/* Fails with INVALID_ARGUMENT. */
bool web_read(RawScreen *raw, Arena *arena, const json_t *page, GError **error);
