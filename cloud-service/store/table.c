#include "store/table.h"

#include "base/json_doc.h"
#include "message/message.h"
#include "message/timestamp.h"

#include <string.h>

/* A column's field, and its place within one message. */
typedef struct {
    const ProtobufCFieldDescriptor *field;
    void *member; /* NULL if the field is nested in a message that is absent */
} Place;

/* With an arena, a nested message that is absent is made. */
static Place locate(const ProtobufCMessage *message, const Column *column, Arena *maker)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    const char *name = column->field ? column->field : column->name;
    const char *dot = strchr(name, '.');
    if (dot) {
        g_autofree char *parent_name = g_strndup(name, (size_t)(dot - name));
        const ProtobufCFieldDescriptor *parent =
            protobuf_c_message_descriptor_get_field_by_name(type, parent_name);
        ProtobufCMessage **child = message_member(message, parent);
        if (!*child && maker)
            *child = message_new(maker, parent->descriptor);
        message = *child;
        type = parent->descriptor;
        name = dot + 1;
    }
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(type, name);
    return (Place){field, message ? message_member(message, field) : NULL};
}

static SqlValue get(Arena *arena, Place place)
{
    const void *member = place.member;
    switch (place.field->type) {
    case PROTOBUF_C_TYPE_STRING:
        return sql_text(member ? *(const char *const *)member : NULL);
    case PROTOBUF_C_TYPE_BYTES: {
        const ProtobufCBinaryData *bytes = member;
        return bytes ? sql_blob(bytes->data, bytes->len) : sql_null(SQL_BLOB);
    }
    case PROTOBUF_C_TYPE_ENUM:
        return sql_text(
            member ? message_enum_name(arena, place.field->descriptor, *(const int *)member)
                   : NULL);
    case PROTOBUF_C_TYPE_BOOL:
        return member ? sql_boolean(*(const protobuf_c_boolean *)member) : sql_null(SQL_BOOLEAN);
    case PROTOBUF_C_TYPE_INT32:
        return member ? sql_integer(*(const int32_t *)member) : sql_null(SQL_INTEGER);
    case PROTOBUF_C_TYPE_UINT32:
        return member ? sql_integer(*(const uint32_t *)member) : sql_null(SQL_INTEGER);
    default: {
        if (place.field->descriptor != &pb__timestamp__descriptor)
            return table_encoded(arena, member ? *(const void *const *)member : NULL);
        const Pb__Timestamp *time = member ? *(const Pb__Timestamp *const *)member : NULL;
        return time ? sql_integer(timestamp_microseconds(time)) : sql_null(SQL_INTEGER);
    }
    }
}

/* An empty message if the bytes are damaged. */
static ProtobufCMessage *unpack(Arena *arena, const ProtobufCMessageDescriptor *type,
                                const SqlValue *value)
{
    ProtobufCBinaryData bytes = {value->size, (uint8_t *)value->bytes};
    ProtobufCMessage *message = message_unpack(arena, type, bytes, NULL);
    return message ? message : message_new(arena, type);
}

static void set(Arena *arena, Place place, const SqlValue *value)
{
    switch (place.field->type) {
    case PROTOBUF_C_TYPE_STRING:
        *(const char **)place.member = value->bytes;
        break;
    case PROTOBUF_C_TYPE_BYTES:
        *(ProtobufCBinaryData *)place.member =
            (ProtobufCBinaryData){value->size, (uint8_t *)value->bytes};
        break;
    case PROTOBUF_C_TYPE_ENUM:
        *(int *)place.member = message_enum_value(place.field->descriptor, value->bytes);
        break;
    case PROTOBUF_C_TYPE_BOOL:
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_UINT32:
        *(uint32_t *)place.member = (uint32_t)value->integer;
        break;
    default:
        if (place.field->descriptor == &pb__timestamp__descriptor)
            *(Pb__Timestamp **)place.member = timestamp_new(arena, value->integer);
        else
            *(ProtobufCMessage **)place.member = unpack(arena, place.field->descriptor, value);
    }
}

SqlValue table_time(const Pb__Timestamp *time)
{
    return time ? sql_integer(timestamp_microseconds(time)) : sql_null(SQL_INTEGER);
}

SqlValue table_encoded(Arena *arena, const void *message)
{
    if (!message)
        return sql_null(SQL_BLOB);
    const ProtobufCBinaryData bytes = message_pack(arena, message);
    return sql_blob(bytes.data, bytes.len);
}

SqlValue table_list(Arena *arena, const char *const *texts, size_t count)
{
    json_t *list = json_doc_adopt(arena, json_array());
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_doc_string(texts[i]));
    return sql_text(json_doc_dump(arena, list));
}

static void set_list(ProtobufCMessage *message, Arena *arena, Place place, const SqlValue *value)
{
    const json_t *list = json_doc_parse(arena, value->bytes, value->size, NULL);
    const char **texts = ARENA_NEW(arena, const char *, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++)
        texts[i] = json_string_value(json_array_get(list, i));
    *(const char ***)place.member = texts;
    *message_count(message, place.field) = json_array_size(list);
}

static void copy_list(ProtobufCMessage *to, const ProtobufCMessage *from,
                      const ProtobufCFieldDescriptor *field)
{
    *(void **)message_member(to, field) = *(void **)message_member(from, field);
    *message_count(to, field) = *message_count(from, field);
}

static SqlValue get_messages(Arena *arena, const ProtobufCMessage *message, Place place)
{
    ProtobufCMessage *holder = message_new(arena, message->descriptor);
    copy_list(holder, message, place.field);
    return table_encoded(arena, holder);
}

void table_row(SqlValue *row, Arena *arena, const Table *table, const ProtobufCMessage *message)
{
    for (size_t i = 0; i < table->width; i++) {
        Place place = locate(message, &table->columns[i], NULL);
        row[i] = place.field->label == PROTOBUF_C_LABEL_REPEATED
                     ? get_messages(arena, message, place)
                     : get(arena, place);
        if (table->columns[i].empty_is_null && row[i].size == 0)
            row[i] = sql_null(SQL_TEXT);
    }
}

void *table_message(Arena *arena, const Table *table, const SqlValue *row)
{
    ProtobufCMessage *message = message_new(arena, table->type);
    for (size_t i = 0; i < table->width; i++) {
        if (row[i].is_null)
            continue;
        if (table->columns[i].is_whole) {
            message = unpack(arena, table->type, &row[i]);
            continue;
        }
        Place place = locate(message, &table->columns[i], arena);
        g_assert(place.member);
        if (place.field->label != PROTOBUF_C_LABEL_REPEATED)
            set(arena, place, &row[i]);
        else if (place.field->type == PROTOBUF_C_TYPE_MESSAGE)
            copy_list(message, unpack(arena, table->type, &row[i]), place.field);
        else
            set_list(message, arena, place, &row[i]);
    }
    return message;
}

const char *table_column_names(Arena *arena, const Table *table, size_t count)
{
    GString *names = arena_string(arena);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", table->columns[i].name);
    return names->str;
}

const char *table_select_list(Arena *arena, const Table *table)
{
    GString *list = arena_string(arena);
    for (size_t i = 0; i < table->width; i++) {
        const Column *column = &table->columns[i];
        g_string_append(list, i ? ", " : "");
        if (column->computed)
            g_string_append(list, column->computed);
        else if (column->shared_in)
            g_string_append_printf(list, "(SELECT body FROM %s WHERE hash = %s.%s)",
                                   column->shared_in, table->name, column->name);
        else
            g_string_append_printf(list, "%s.%s", table->name, column->name);
    }
    return list->str;
}

static bool may_be_long(Arena *arena, const Table *table, const Column *column)
{
    if (column->is_whole || column->shared_in)
        return true;
    if (column->computed)
        return false;
    return locate(message_new(arena, table->type), column, NULL).field->type ==
           PROTOBUF_C_TYPE_STRING;
}

const char *table_size_expression(Arena *arena, const Table *table, bool is_postgresql)
{
    const char *open = is_postgresql ? "octet_length(" : "length(CAST(";
    const char *close = is_postgresql ? ")" : " AS BLOB))";
    GString *sum = g_string_append(arena_string(arena), "0");
    for (size_t i = 0; i < table->width; i++) {
        const Column *column = &table->columns[i];
        if (!may_be_long(arena, table, column))
            continue;
        if (column->shared_in)
            g_string_append_printf(sum,
                                   " + coalesce((SELECT %sbody%s FROM %s WHERE hash = %s.%s), 0)",
                                   open, close, column->shared_in, table->name, column->name);
        else
            g_string_append_printf(sum, " + coalesce(%s%s.%s%s, 0)", open, table->name,
                                   column->name, close);
    }
    return sum->str;
}

void *table_get(Sql *sql, Arena *arena, const Table *table, const SqlValue *key, GError **error)
{
    GString *query = arena_string(arena);
    g_string_printf(query, "SELECT %s FROM %s", table_select_list(arena, table), table->name);
    for (size_t i = 0; i < table->key_width; i++)
        g_string_append_printf(query, " %s %s = $%zu", i ? "AND" : "WHERE", table->columns[i].name,
                               i + 1);
    const SqlRows *rows =
        sql_query(sql, arena, query->str, (SqlParams){key, table->key_width}, error);
    return rows && rows->count > 0 ? table_message(arena, table, rows->cells) : NULL;
}
