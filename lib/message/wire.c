#include "message/wire.h"

#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"

#include <string.h>

enum { MAX_FIELD_NUMBER = (1 << 29) - 1 };

static bool take(ProtobufCBinaryData *rest, uint64_t size)
{
    if (size > rest->len)
        return false;
    rest->data += size;
    rest->len -= size;
    return true;
}

static bool take_varint(uint64_t *value, ProtobufCBinaryData *rest)
{
    *value = 0;
    for (size_t i = 0; i < MIN(rest->len, 10); i++) {
        *value |= (uint64_t)(rest->data[i] & 0x7F) << (7 * i);
        if (!(rest->data[i] & 0x80))
            return take(rest, i + 1);
    }
    return false;
}

static bool take_value(WireField *field, uint64_t wire_type, ProtobufCBinaryData *rest)
{
    uint64_t number;
    switch (wire_type) {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        return take_varint(&number, rest);
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        return take(rest, 8);
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        return take(rest, 4);
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        if (!take_varint(&number, rest))
            return false;
        field->payload = (ProtobufCBinaryData){.len = number, .data = rest->data};
        return take(rest, number);
    default:
        return false;
    }
}

bool wire_next(WireField *field, ProtobufCBinaryData *rest)
{
    ProtobufCBinaryData after = *rest;
    uint64_t tag;
    if (!take_varint(&tag, &after) || tag >> 3 == 0 || tag >> 3 > MAX_FIELD_NUMBER)
        return false;
    *field = (WireField){.number = (uint32_t)(tag >> 3)};
    if (!take_value(field, tag & 7, &after))
        return false;
    field->whole = (ProtobufCBinaryData){.len = rest->len - after.len, .data = rest->data};
    *rest = after;
    return true;
}

static void append_varint(GString *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(out, (char)(value | 0x80));
    g_string_append_c(out, (char)value);
}

static void append_range(GString *out, const uint8_t *start, const uint8_t *end)
{
    g_string_append_len(out, (const char *)start, end - start);
}

typedef struct {
    Arena *arena;
    size_t fields;
} Walk;

static bool repair_message(ProtobufCBinaryData *bytes, const ProtobufCMessageDescriptor *type,
                           Walk *walk, GError **error);

static bool repair_payload(ProtobufCBinaryData *payload, const ProtobufCFieldDescriptor *field,
                           Walk *walk, GError **error)
{
    if (!field || !payload->data)
        return true;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        return repair_message(payload, field->descriptor, walk, error);

    const char *bytes = (const char *)payload->data;
    if (field->type == PROTOBUF_C_TYPE_STRING && !text_is_sound(bytes, payload->len)) {
        char *text = text_mend(walk->arena, bytes, payload->len);
        *payload = (ProtobufCBinaryData){.len = strlen(text), .data = (uint8_t *)text};
    }
    return true;
}

/* The recursion is as deep as the schema, which has no recursive type. Valid bytes are not copied.
 */
static bool repair_message(ProtobufCBinaryData *bytes, const ProtobufCMessageDescriptor *type,
                           Walk *walk, GError **error)
{
    GString *copy = NULL;
    const uint8_t *copied_to = bytes->data;
    ProtobufCBinaryData rest = *bytes;
    WireField field;
    while (wire_next(&field, &rest)) {
        if (++walk->fields > MESSAGE_MAX_FIELDS)
            return FAULT(error, FAULT_INVALID_ARGUMENT, "a message may hold at most %d values",
                         MESSAGE_MAX_FIELDS);
        ProtobufCBinaryData payload = field.payload;
        if (!repair_payload(&payload, protobuf_c_message_descriptor_get_field(type, field.number),
                            walk, error))
            return false;
        if (payload.data == field.payload.data)
            continue;

        copy = copy ? copy : arena_string(walk->arena);
        append_range(copy, copied_to, field.whole.data);
        append_varint(copy, (uint64_t)field.number << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
        append_varint(copy, payload.len);
        append_range(copy, payload.data, payload.data + payload.len);
        copied_to = rest.data;
    }
    if (rest.len > 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "the bytes are not a valid %s", type->name);
    if (copy) {
        append_range(copy, copied_to, rest.data);
        *bytes = (ProtobufCBinaryData){.len = copy->len, .data = (uint8_t *)copy->str};
    }
    return true;
}

bool wire_repair_text(ProtobufCBinaryData *bytes, Arena *arena,
                      const ProtobufCMessageDescriptor *type, GError **error)
{
    return repair_message(bytes, type, &(Walk){.arena = arena}, error);
}
