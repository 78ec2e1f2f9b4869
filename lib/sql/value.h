/* The values that go into a query, and the rows that come out. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef enum {
    SQL_INTEGER,
    SQL_BOOLEAN, /* SQLite reads it back as an integer */
    SQL_TEXT,
    SQL_BLOB,
} SqlType;

/* A null has a type too, since PostgreSQL prepares each query for the types that it first gets. */
typedef struct {
    SqlType type;
    bool is_null;
    gint64 integer;
    const char *bytes; /* a text's are followed by a NUL; NULL for a null */
    size_t size;
} SqlValue;

SqlValue sql_null(SqlType type);
SqlValue sql_integer(gint64 number);
SqlValue sql_boolean(bool truth);
SqlValue sql_text(const char *text); /* a null for NULL */
SqlValue sql_blob(const void *bytes, size_t size);

bool sql_value_equal(SqlValue a, SqlValue b);

typedef struct {
    const SqlValue *values;
    size_t count;
} SqlParams;

#define SQL_PARAMS(...) \
    ((SqlParams){(SqlValue[]){__VA_ARGS__}, sizeof((SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)})
#define SQL_NO_PARAMS ((SqlParams){0})

/* "$3, $4" for a `first` of 3 and a `count` of 2. */
const char *sql_placeholders(Arena *arena, size_t first, size_t count);

typedef struct {
    size_t count;
    size_t width;
    SqlValue *cells; /* row after row */
} SqlRows;

SqlRows *sql_rows_new(Arena *arena, size_t count, size_t width);
SqlValue *sql_row(const SqlRows *rows, size_t index);

/* By the bytes of their first cells. Two writers that lock the same rows in different orders
 * deadlock. */
void sql_rows_sort(SqlRows *rows);
