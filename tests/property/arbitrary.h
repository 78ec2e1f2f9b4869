/* Seeded values for property tests, with the awkward ones made common. */
#pragma once

#include "check/check.h"
#include "message/message.h"

/* Seeded by WHYTAP_TEST_SEED, or else the same each time. */
GRand *arbitrary_source(Arena *arena);

/* From 0 to `count` - 1. */
int arbitrary_below(GRand *source, int count);

/* Of up to `pieces` short pieces. The bytes may hold NUL and invalid UTF-8. */
GString *arbitrary_bytes(GRand *source, Arena *arena, int pieces);
const char *arbitrary_text(GRand *source, Arena *arena, int pieces);

/* Any field may be set or absent. Enums and timestamps are valid. */
void *arbitrary_message(GRand *source, Arena *arena, const ProtobufCMessageDescriptor *type);

/* Whether the two have the same encoding. */
bool arbitrary_is_same(const void *message, const void *other);
