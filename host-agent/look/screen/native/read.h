/* The reader for Android and iOS: XML → tree → layout → merged elements → touch points. */
#pragma once

#include "screen/raw_screen.h"

/* Fails with INVALID_ARGUMENT. */
bool native_read(RawScreen *raw, Arena *arena, const char *xml, GError **error);
