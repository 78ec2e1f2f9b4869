/* Messages as JSON, in protobuf's mapping with the fields' own snake_case names. For the types that
 * Whytap's records have: no 64-bit or real numbers, and no maps. */
#pragma once

#include "base/json_doc.h"

#include <protobuf-c/protobuf-c.h>

/* Every field is there, in the order of the numbers, and null if it is absent. Of a oneof with
 * several members, only the chosen one is there. */
json_t *message_to_json(Arena *arena, const ProtobufCMessage *message);

/* A field that is left out or null is absent, or has its default. Fails with INVALID_ARGUMENT for
 * an unknown field or a wrong value, naming the field and quoting no value. The message points into
 * `json`'s strings. */
void *message_from_json(Arena *arena, const ProtobufCMessageDescriptor *type, json_t *json,
                        GError **error);
