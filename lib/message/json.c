#include "message/json.h"

#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"
#include "message/rfc3339.h"

enum { LONGEST_QUOTED_NAME = 60 };

static const char *to_base64(Arena *arena, const ProtobufCBinaryData *bytes)
{
    return arena_adopt(arena, g_base64_encode(bytes->data, bytes->len), g_free);
}

/* Only texts and messages are ever repeated. */
static bool is_list(const ProtobufCFieldDescriptor *field)
{
    bool is_repeated = field->label == PROTOBUF_C_LABEL_REPEATED;
    g_assert(!is_repeated || field->type == PROTOBUF_C_TYPE_STRING ||
             field->type == PROTOBUF_C_TYPE_MESSAGE);
    return is_repeated;
}

static json_t *write_message(Arena *arena, const ProtobufCMessage *message);

static json_t *write_value(Arena *arena, const ProtobufCFieldDescriptor *field, const void *member)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        return json_doc_string(*(const char *const *)member);
    case PROTOBUF_C_TYPE_BYTES:
        return json_string_nocheck(to_base64(arena, member));
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(*(const protobuf_c_boolean *)member);
    case PROTOBUF_C_TYPE_INT32:
        return json_integer(*(const int32_t *)member);
    case PROTOBUF_C_TYPE_UINT32:
        return json_integer(*(const uint32_t *)member);
    case PROTOBUF_C_TYPE_ENUM: {
        const ProtobufCEnumValue *value =
            protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)member);
        return value ? json_string(value->name) : json_integer(*(const int *)member);
    }
    default:
        g_assert(field->type == PROTOBUF_C_TYPE_MESSAGE);
        return write_message(arena, *(const ProtobufCMessage *const *)member);
    }
}

static json_t *write_field(Arena *arena, const ProtobufCMessage *message,
                           const ProtobufCFieldDescriptor *field)
{
    const void *member = message_member(message, field);
    if (!is_list(field))
        return write_value(arena, field, member);
    json_t *list = json_array();
    for (size_t i = 0; i < *message_count(message, field); i++)
        json_array_append_new(list, write_value(arena, field, *(void *const *const *)member + i));
    return list;
}

static json_t *write_message(Arena *arena, const ProtobufCMessage *message)
{
    if (!message)
        return json_null();
    if (message->descriptor == &pb__timestamp__descriptor)
        return json_string(rfc3339_format(arena, (const Pb__Timestamp *)message));
    json_t *object = json_object();
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (message_has_member(message, field))
            json_object_set_new(object, field->name, write_field(arena, message, field));
    }
    return object;
}

json_t *message_to_json(Arena *arena, const ProtobufCMessage *message)
{
    return json_doc_adopt(arena, write_message(arena, message));
}

/* A value to be read, and its name in errors: "decision.usage". */
typedef struct {
    json_t *json;
    const char *path;
} Source;

static bool refuse(Source source, const char *wanted, GError **error)
{
    return FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be %s", *source.path ? source.path : "it",
                 wanted);
}

/* GLib's decoder skips invalid characters, so the result is encoded again and compared. */
static bool read_bytes(ProtobufCBinaryData *bytes, Arena *arena, Source source, GError **error)
{
    const char *text = json_string_value(source.json);
    if (text)
        bytes->data = arena_adopt(arena, g_base64_decode(text, &bytes->len), g_free);
    if ((text && g_str_equal(text, to_base64(arena, bytes))))
        return true;
    return refuse(source, "base64, with its padding", error);
}

static bool read_number(void *member, Arena *arena, bool is_signed, Source source, GError **error)
{
    gint64 least = is_signed ? G_MININT32 : 0, most = is_signed ? G_MAXINT32 : (gint64)G_MAXUINT32;
    double number = json_number_value(source.json); /* some tools write 1 as 1.0 */
    if (!json_is_number(source.json) || number < (double)least || number > (double)most ||
        number != (double)(gint64)number)
        return refuse(source,
                      arena_printf(arena,
                                   "a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                                   least, most),
                      error);
    *(uint32_t *)member = (uint32_t)(gint64)number;
    return true;
}

static bool read_enum(int *member, Arena *arena, const ProtobufCEnumDescriptor *type, Source source,
                      GError **error)
{
    GString *wanted = g_string_append(arena_string(arena), "one of");
    for (unsigned i = 0; i < type->n_values; i++) {
        if (g_strcmp0(type->values[i].name, json_string_value(source.json)) == 0) {
            *member = type->values[i].value;
            return true;
        }
        g_string_append_printf(wanted, "%s %s", i ? "," : "", type->values[i].name);
    }
    return refuse(source, wanted->str, error);
}

static void *read_message(Arena *arena, const ProtobufCMessageDescriptor *type, Source source,
                          GError **error);

static bool read_value(void *member, Arena *arena, const ProtobufCFieldDescriptor *field,
                       Source source, GError **error)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        *(const char **)member = json_string_value(source.json);
        return json_is_string(source.json) || refuse(source, "a string", error);
    case PROTOBUF_C_TYPE_BYTES:
        return read_bytes(member, arena, source, error);
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)member = json_is_true(source.json);
        return json_is_boolean(source.json) || refuse(source, "true or false", error);
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_UINT32:
        return read_number(member, arena, field->type == PROTOBUF_C_TYPE_INT32, source, error);
    case PROTOBUF_C_TYPE_ENUM:
        return read_enum(member, arena, field->descriptor, source, error);
    default:
        g_assert(field->type == PROTOBUF_C_TYPE_MESSAGE);
        *(void **)member = read_message(arena, field->descriptor, source, error);
        return *(void **)member != NULL;
    }
}

static bool choose_member(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                          Source source, GError **error)
{
    uint32_t *chosen = (void *)((char *)message + field->quantifier_offset);
    if (*chosen && *chosen != field->id)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s cannot stand beside %s", source.path,
                     protobuf_c_message_descriptor_get_field(message->descriptor, *chosen)->name);
    *chosen = field->id;
    return true;
}

static bool read_field(ProtobufCMessage *message, Arena *arena,
                       const ProtobufCFieldDescriptor *field, Source source, GError **error)
{
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF && !choose_member(message, field, source, error))
        return false;
    if (!is_list(field))
        return read_value(message_member(message, field), arena, field, source, error);
    if (!json_is_array(source.json))
        return refuse(source, "a list", error);

    size_t count = *message_count(message, field) = json_array_size(source.json);
    void **items = *(void ***)message_member(message, field) = ARENA_NEW(arena, void *, count);
    for (size_t i = 0; i < count; i++) {
        Source item = {json_array_get(source.json, i),
                       arena_printf(arena, "%s[%zu]", source.path, i)};
        if (!read_value(&items[i], arena, field, item, error))
            return false;
    }
    return true;
}

static void *read_time(Arena *arena, Source source, GError **error)
{
    const char *text = json_string_value(source.json);
    Pb__Timestamp *time = rfc3339_parse(arena, text ? text : "", error);
    if (!time)
        g_prefix_error(error, "%s ", source.path);
    return time;
}

static void *read_message(Arena *arena, const ProtobufCMessageDescriptor *type, Source source,
                          GError **error)
{
    if (type == &pb__timestamp__descriptor)
        return read_time(arena, source, error);
    if (!json_is_object(source.json)) {
        refuse(source, "an object", error);
        return NULL;
    }
    ProtobufCMessage *message = message_new(arena, type);
    const char *name;
    json_t *value;
    json_object_foreach(source.json, name, value)
    {
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(type, name);
        Source member = {value, arena_printf(arena, "%s%s%s", source.path, *source.path ? "." : "",
                                             text_shorten(arena, name, LONGEST_QUOTED_NAME, "…"))};
        if (!field)
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                              "\"%s\" is not a field that this version knows", member.path);
        if (!json_is_null(value) && !read_field(message, arena, field, member, error))
            return NULL;
    }
    return message;
}

void *message_from_json(Arena *arena, const ProtobufCMessageDescriptor *type, json_t *json,
                        GError **error)
{
    return read_message(arena, type, (Source){json, ""}, error);
}
