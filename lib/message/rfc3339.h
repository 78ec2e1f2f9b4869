/* Times as text, to the microsecond: "2030-01-31T12:00:00.250000Z". */
#pragma once

#include "message/timestamp.h"

/* In UTC, for a timestamp that is present and valid. */
const char *rfc3339_format(Arena *arena, const Pb__Timestamp *timestamp);

/* Fails with INVALID_ARGUMENT, also for a time with no zone. The message starts with "must be". */
Pb__Timestamp *rfc3339_parse(Arena *arena, const char *text, GError **error);
