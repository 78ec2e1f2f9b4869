#include "message/message.h"

#include "base/fault.h"
#include "message/wire.h"

#include <string.h>

void *message_member(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    return (char *)message + field->offset;
}

/* A oneof's case, or a repeated field's count. */
static void *quantifier(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    return (char *)message + field->quantifier_offset;
}

size_t *message_count(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    return quantifier(message, field);
}

bool message_has_member(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    return !(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) ||
           *(uint32_t *)quantifier(message, field) == field->id;
}

static bool is_nullable_text(const ProtobufCMessageDescriptor *type,
                             const ProtobufCFieldDescriptor *field)
{
    if (field->type != PROTOBUF_C_TYPE_STRING || !(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF))
        return false;
    for (const ProtobufCFieldDescriptor *other = type->fields;
         other < type->fields + type->n_fields; other++) {
        if (other != field && other->quantifier_offset == field->quantifier_offset)
            return false;
    }
    return true;
}

static void select_nullable_texts(ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    for (unsigned place = 0; place < type->n_fields; place++) {
        const ProtobufCFieldDescriptor *field = &type->fields[place];
        if (is_nullable_text(type, field))
            *(uint32_t *)quantifier(message, field) = field->id;
        if (field->type != PROTOBUF_C_TYPE_MESSAGE || !message_has_member(message, field))
            continue;

        ProtobufCMessage **children = message_member(message, field);
        size_t count = *children ? 1 : 0;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            children = *(ProtobufCMessage ***)children;
            count = *message_count(message, field);
        }
        for (size_t i = 0; i < count; i++)
            select_nullable_texts(children[i]);
    }
}

void *message_new(Arena *arena, const ProtobufCMessageDescriptor *type)
{
    ProtobufCMessage *message = arena_alloc(arena, 1, type->sizeof_message);
    protobuf_c_message_init(type, message);
    select_nullable_texts(message);
    return message;
}

void *message_wrap(Arena *arena, const ProtobufCMessageDescriptor *type, ProtobufCMessage *member)
{
    const ProtobufCFieldDescriptor *field = type->fields;
    while (field->descriptor != member->descriptor)
        field++;
    ProtobufCMessage *message = message_new(arena, type);
    *(uint32_t *)quantifier(message, field) = field->id;
    *(ProtobufCMessage **)message_member(message, field) = member;
    return message;
}

ProtobufCBinaryData message_pack(Arena *arena, const ProtobufCMessage *message)
{
    uint8_t *data = ARENA_NEW(arena, uint8_t, protobuf_c_message_get_packed_size(message));
    return (ProtobufCBinaryData){.len = protobuf_c_message_pack(message, data), .data = data};
}

static void *allocate(void *arena, size_t size)
{
    return arena_adopt(arena, g_malloc(MAX(size, 1)), g_free);
}

static void keep(void *arena G_GNUC_UNUSED, void *block G_GNUC_UNUSED)
{
}

void *message_unpack(Arena *arena, const ProtobufCMessageDescriptor *type,
                     ProtobufCBinaryData bytes, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    if (!wire_repair_text(&bytes, scratch, type, error))
        return NULL;

    ProtobufCAllocator allocator = {.alloc = allocate, .free = keep, .allocator_data = arena};
    ProtobufCMessage *message = protobuf_c_message_unpack(type, &allocator, bytes.len, bytes.data);
    if (!message)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "the bytes are not a valid %s",
                          type->name);
    select_nullable_texts(message);
    return message;
}

void *message_copy(Arena *arena, const ProtobufCMessage *message)
{
    g_autoptr(Arena) scratch = arena_new();
    return message_unpack(arena, message->descriptor, message_pack(scratch, message), NULL);
}

/* Every enum's zero is PREFIX_UNSPECIFIED, which buf lint sees to. */
static size_t prefix_length(const ProtobufCEnumDescriptor *type)
{
    return strlen(type->values[0].name) - strlen("UNSPECIFIED");
}

const char *message_enum_name(Arena *arena, const ProtobufCEnumDescriptor *type, int value)
{
    const ProtobufCEnumValue *found = protobuf_c_enum_descriptor_get_value(type, value);
    if (!found)
        return NULL;
    return arena_adopt(arena, g_ascii_strdown(found->name + prefix_length(type), -1), g_free);
}

int message_enum_value(const ProtobufCEnumDescriptor *type, const char *name)
{
    for (unsigned i = 0; i < type->n_values; i++) {
        if (g_ascii_strcasecmp(type->values[i].name + prefix_length(type), name) == 0)
            return type->values[i].value;
    }
    return 0;
}
