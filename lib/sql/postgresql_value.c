#include "sql/postgresql_value.h"

/* From pg_type, where they never change. */
enum {
    BOOL = 16,
    BYTEA = 17,
    INT8 = 20,
    INT4 = 23,
    TEXT = 25,
    BOOL_ARRAY = 1000,
    BYTEA_ARRAY = 1001,
    TEXT_ARRAY = 1009,
    INT8_ARRAY = 1016,
};

static const struct {
    Oid element, array;
} oids[] = {
    [SQL_INTEGER] = {INT8, INT8_ARRAY},
    [SQL_BOOLEAN] = {BOOL, BOOL_ARRAY},
    [SQL_TEXT] = {TEXT, TEXT_ARRAY},
    [SQL_BLOB] = {BYTEA, BYTEA_ARRAY},
};

static size_t encoded_size(const SqlValue *value)
{
    if (value->type == SQL_INTEGER)
        return 8;
    if (value->type == SQL_BOOLEAN)
        return 1;
    return value->size;
}

static void append_big_endian(GString *out, gint64 number, size_t size)
{
    guint64 bytes = GUINT64_TO_BE((guint64)number);
    g_string_append_len(out, (const char *)&bytes + sizeof bytes - size, (gssize)size);
}

static void append_value(GString *out, const SqlValue *value)
{
    if (value->bytes)
        g_string_append_len(out, value->bytes, (gssize)value->size);
    else
        append_big_endian(out, value->integer, encoded_size(value));
}

static PostgresqlParams params_new(Arena *arena, size_t count)
{
    PostgresqlParams params = {
        .count = (int)count,
        .types = ARENA_NEW(arena, Oid, count),
        .values = ARENA_NEW(arena, const char *, count),
        .lengths = ARENA_NEW(arena, int, count),
        .formats = ARENA_NEW(arena, int, count),
    };
    for (size_t i = 0; i < count; i++)
        params.formats[i] = 1; /* binary */
    return params;
}

PostgresqlParams postgresql_params(Arena *arena, SqlParams params)
{
    PostgresqlParams encoded = params_new(arena, params.count);
    for (size_t i = 0; i < params.count; i++) {
        const SqlValue *value = &params.values[i];
        encoded.types[i] = oids[value->type].element;
        if (value->is_null)
            continue;
        GString *bytes = arena_string(arena);
        append_value(bytes, value);
        encoded.values[i] = bytes->str;
        encoded.lengths[i] = (int)bytes->len;
    }
    return encoded;
}

static GString *column_array(Arena *arena, const SqlRows *rows, size_t column)
{
    GString *array = arena_string(arena);
    /* Dimensions, whether it may hold nulls, element type, length, first index. */
    const gint64 header[] = {1, 1, oids[rows->cells[column].type].element, (gint64)rows->count, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        append_big_endian(array, header[i], 4);
    for (size_t i = 0; i < rows->count; i++) {
        const SqlValue *value = &sql_row(rows, i)[column];
        append_big_endian(array, value->is_null ? -1 : (gint64)encoded_size(value), 4);
        if (!value->is_null)
            append_value(array, value);
    }
    return array;
}

PostgresqlParams postgresql_column_arrays(Arena *arena, const SqlRows *rows)
{
    PostgresqlParams encoded = params_new(arena, rows->width);
    for (size_t column = 0; column < rows->width; column++) {
        const GString *array = column_array(arena, rows, column);
        encoded.types[column] = oids[rows->cells[column].type].array;
        encoded.values[column] = array->str;
        encoded.lengths[column] = (int)array->len;
    }
    return encoded;
}

static gint64 read_big_endian(const char *bytes, size_t size)
{
    guint64 number = bytes[0] & 0x80 ? G_MAXUINT64 : 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (guchar)bytes[i];
    return (gint64)number;
}

static SqlValue read_cell(const PGresult *result, int row, int column)
{
    const char *bytes = PQgetvalue(result, row, column);
    size_t size = (size_t)PQgetlength(result, row, column);
    Oid type = PQftype(result, column);
    if (PQgetisnull(result, row, column))
        return sql_null(SQL_TEXT);
    if (type == INT8 || type == INT4)
        return sql_integer(read_big_endian(bytes, size));
    if (type == BOOL)
        return sql_boolean(bytes[0]);
    return (SqlValue){.type = type == BYTEA ? SQL_BLOB : SQL_TEXT, .bytes = bytes, .size = size};
}

SqlRows *postgresql_rows(Arena *arena, const PGresult *result)
{
    SqlRows *rows = sql_rows_new(arena, (size_t)PQntuples(result), (size_t)PQnfields(result));
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t column = 0; column < rows->width; column++)
            sql_row(rows, row)[column] = read_cell(result, (int)row, (int)column);
    }
    return rows;
}
