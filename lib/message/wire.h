/* Protobuf's wire format, for what must happen before protobuf-c sees the bytes: it cuts a text at
 * a NUL, lets invalid UTF-8 through, and allocates for any number of fields. */
#pragma once

#include "base/arena.h"

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

typedef struct {
    uint32_t number;
    ProtobufCBinaryData whole;   /* the field as it was encoded, tag included */
    ProtobufCBinaryData payload; /* a length-delimited field's content; data is NULL otherwise */
} WireField;

/* Takes the next field off the front of `rest`. False at the end, or if the bytes are malformed,
 * in which case some are left. */
bool wire_next(WireField *field, ProtobufCBinaryData *rest);

/* Checks `bytes` as a `type`. If any text in it needs mending, points `bytes` at a mended copy. */
bool wire_repair_text(ProtobufCBinaryData *bytes, Arena *arena,
                      const ProtobufCMessageDescriptor *type, GError **error);
