#include "sql/value.h"

#include <string.h>

SqlValue sql_null(SqlType type)
{
    return (SqlValue){.type = type, .is_null = true};
}

SqlValue sql_integer(gint64 number)
{
    return (SqlValue){.type = SQL_INTEGER, .integer = number};
}

SqlValue sql_boolean(bool truth)
{
    return (SqlValue){.type = SQL_BOOLEAN, .integer = truth};
}

SqlValue sql_text(const char *text)
{
    if (!text)
        return sql_null(SQL_TEXT);
    return (SqlValue){.type = SQL_TEXT, .bytes = text, .size = strlen(text)};
}

SqlValue sql_blob(const void *bytes, size_t size)
{
    return (SqlValue){.type = SQL_BLOB, .bytes = size > 0 ? bytes : "", .size = size};
}

bool sql_value_equal(SqlValue a, SqlValue b)
{
    return a.is_null == b.is_null && a.integer == b.integer && a.size == b.size &&
           (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

const char *sql_placeholders(Arena *arena, size_t first, size_t count)
{
    GString *list = arena_string(arena);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(list, "%s$%zu", i ? ", " : "", first + i);
    return list->str;
}

SqlRows *sql_rows_new(Arena *arena, size_t count, size_t width)
{
    SqlRows *rows = ARENA_NEW(arena, SqlRows, 1);
    *rows = (SqlRows){count, width, ARENA_NEW(arena, SqlValue, count * width)};
    return rows;
}

SqlValue *sql_row(const SqlRows *rows, size_t index)
{
    return rows->cells + index * rows->width;
}

static int compare_first_cells(const void *a, const void *b)
{
    const SqlValue *left = a, *right = b;
    int order = memcmp(left->bytes, right->bytes, MIN(left->size, right->size));
    return order ? order : (left->size > right->size) - (left->size < right->size);
}

void sql_rows_sort(SqlRows *rows)
{
    qsort(rows->cells, rows->count, rows->width * sizeof(SqlValue), compare_first_cells);
}
