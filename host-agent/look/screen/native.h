/* The reader for Android and iOS: XML → tree → layout → outline → touches. */
#pragma once

#include "screen/draft.h"

/* Fails with INVALID_ARGUMENT. */
bool native_read(Draft *draft, Arena *arena, const char *xml, GError **error);
