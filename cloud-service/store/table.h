/* A table whose rows are protobuf messages. The message's descriptor gives each column's type:
 * an enum is kept as its name, a timestamp as microseconds, a list of texts as a JSON array, any
 * other message as its encoding, and a list of messages as the encoding of a row's message that has
 * nothing else. Private to this folder. */
#pragma once

#include "google/protobuf/timestamp.pb-c.h"
#include "sql/sql.h"

#include <protobuf-c/protobuf-c.h>

typedef struct {
    const char *name;
    /* The field, if it is not called as the column is. "usage.input_tokens" is a nested one. */
    const char *field;
    /* If set, the column holds a hash, and the value is kept once in this table of (hash, body). */
    const char *shared_in;
    /* If set, there is no such column, and the field is read from this expression. */
    const char *computed;
    /* The column holds the whole encoded message, and those after it replace some of its fields. */
    bool is_whole;
    /* For a text that cannot be absent in the message, where empty means that there is none. */
    bool empty_is_null;
} Column;

typedef struct {
    const char *name;
    const ProtobufCMessageDescriptor *type;
    const Column *columns; /* the key's come first */
    size_t width;
    size_t key_width;
} Table;

/* The names of the first `count` columns, with commas between. */
const char *table_column_names(Arena *arena, const Table *table, size_t count);

/* What to SELECT for table_message: every column, with shared values looked up. */
const char *table_select_list(Arena *arena, const Table *table);

/* An expression for the bytes of a row's texts and blobs, for which PostgreSQL reads none of them.
 * Computed columns are short, and are left out. */
const char *table_size_expression(Arena *arena, const Table *table, bool is_postgresql);

/* Fills the `width` cells of `row`. They point into `message`, and shared values are not hashed. */
void table_row(SqlValue *row, Arena *arena, const Table *table, const ProtobufCMessage *message);

/* The reverse. The message points into `row`'s texts. */
void *table_message(Arena *arena, const Table *table, const SqlValue *row);

/* A time as a column holds it. NULL gives a null. */
SqlValue table_time(const Pb__Timestamp *time);

/* A message as a column holds it. NULL gives a null. */
SqlValue table_encoded(Arena *arena, const void *message);

/* Texts as a list column holds them. */
SqlValue table_list(Arena *arena, const char *const *texts, size_t count);

/* The message whose key is `key`; NULL with no error if there is none. */
void *table_get(Sql *sql, Arena *arena, const Table *table, const SqlValue *key, GError **error);
