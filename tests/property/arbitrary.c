#include "arbitrary.h"

#include "base/text.h"
#include "message/timestamp.h"

GRand *arbitrary_source(Arena *arena)
{
    const char *seed = g_getenv("WHYTAP_TEST_SEED");
    return arena_adopt(arena, g_rand_new_with_seed(seed ? g_ascii_strtoull(seed, NULL, 10) : 1),
                       (GDestroyNotify)g_rand_free);
}

int arbitrary_below(GRand *source, int count)
{
    return g_rand_int_range(source, 0, count);
}

GString *arbitrary_bytes(GRand *source, Arena *arena, int pieces)
{
    static const char *const awkward[] = {
        "word", " ",  "\n", "'",       "\"",   "\\", "\\u0000", "\\ud83d",      "{", "}",   ",",
        "%",    "$1", "é",  "\x1b[2J", "NULL", "語", "🙂",    "\xED\xA0\x80", "0", "\\x",
    };
    GString *bytes = arena_string(arena);
    for (int left = arbitrary_below(source, pieces + 1); left > 0; left--) {
        if (arbitrary_below(source, 4) > 0)
            g_string_append(bytes, awkward[arbitrary_below(source, G_N_ELEMENTS(awkward))]);
        else
            g_string_append_c(bytes, (char)(arbitrary_below(source, 4) * g_rand_int(source)));
    }
    return bytes;
}

const char *arbitrary_text(GRand *source, Arena *arena, int pieces)
{
    const GString *bytes = arbitrary_bytes(source, arena, pieces);
    return text_mend(arena, bytes->str, bytes->len);
}

static guint64 arbitrary_number(GRand *source)
{
    const guint64 edges[] = {
        0, 1, G_MAXINT32, (guint64)G_MININT32, G_MAXUINT64, g_rand_int(source)};
    return edges[arbitrary_below(source, G_N_ELEMENTS(edges))];
}

/* Gives the value's size. */
static size_t fill_value(void *value, GRand *source, Arena *arena,
                         const ProtobufCFieldDescriptor *field)
{
    const ProtobufCEnumDescriptor *choices = field->descriptor;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        *(void **)value = arbitrary_message(source, arena, field->descriptor);
        return sizeof(void *);
    case PROTOBUF_C_TYPE_STRING:
        *(const char **)value = arbitrary_text(source, arena, 5);
        return sizeof(char *);
    case PROTOBUF_C_TYPE_BYTES: {
        const GString *bytes = arbitrary_bytes(source, arena, 5);
        *(ProtobufCBinaryData *)value = (ProtobufCBinaryData){bytes->len, (uint8_t *)bytes->str};
        return sizeof(ProtobufCBinaryData);
    }
    case PROTOBUF_C_TYPE_ENUM:
        *(int *)value = choices->values[arbitrary_below(source, (int)choices->n_values)].value;
        return sizeof(int);
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)value = g_rand_boolean(source);
        return sizeof(protobuf_c_boolean);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_DOUBLE:
        *(guint64 *)value = arbitrary_number(source);
        return sizeof(guint64);
    default:
        *(guint32 *)value = (guint32)arbitrary_number(source);
        return sizeof(guint32);
    }
}

static void fill_field(ProtobufCMessage *message, GRand *source, Arena *arena,
                       const ProtobufCFieldDescriptor *field)
{
    char *member = message_member(message, field);
    int count = 1;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        *message_count(message, field) = count = 1 + arbitrary_below(source, 3);
        member = *(char **)member = arena_alloc(arena, count, sizeof(ProtobufCBinaryData));
    }
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        *(guint32 *)((char *)message + field->quantifier_offset) = field->id;
    for (; count > 0; count--)
        member += fill_value(member, source, arena, field);
}

void *arbitrary_message(GRand *source, Arena *arena, const ProtobufCMessageDescriptor *type)
{
    if (type == &pb__timestamp__descriptor)
        return timestamp_new(arena, (gint32)g_rand_int(source) * G_GINT64_CONSTANT(1000003));
    ProtobufCMessage *message = message_new(arena, type);
    for (unsigned i = 0; i < type->n_fields; i++) {
        if (arbitrary_below(source, 3) > 0)
            fill_field(message, source, arena, &type->fields[i]);
    }
    return message;
}

bool arbitrary_is_same(const void *message, const void *other)
{
    g_autoptr(Arena) arena = arena_new();
    ProtobufCBinaryData a = message_pack(arena, message), b = message_pack(arena, other);
    return a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
}
