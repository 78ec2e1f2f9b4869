#include "sql/sql.h"

#include "base/fault.h"
#include "sql/driver.h"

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

bool sql_is_postgresql(const char *url)
{
    return g_str_has_prefix(url, "postgresql://") || g_str_has_prefix(url, "postgres://");
}

bool sql_check_url(const char *url, GError **error)
{
    if (sql_is_postgresql(url))
        return sql_postgresql_url_is_sound(url) ||
               FAULT(
                   error, FAULT_INVALID_ARGUMENT,
                   "must be of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, "
                   "with special characters percent-encoded");
    /* A mistyped URL or a libpq connection string must not quietly become a new file. */
    if (g_regex_match_simple("\\A\\s*([\\w+]+:/|(postgres|sqlite|file|jdbc)\\w*:|\\w+=|:memory:)",
                             url, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be postgresql://… or the plain path of a SQLite file");
    return true;
}

Sql *sql_connect(const char *url, GError **error)
{
    return (sql_is_postgresql(url) ? &sql_postgresql : &sql_sqlite)->connect(url, error);
}

void sql_close(Sql *sql)
{
    if (sql)
        sql->driver->close(sql);
}

bool sql_has_met_damage(const Sql *sql)
{
    return sql->has_met_damage;
}

SqlRows *sql_query(Sql *sql, Arena *arena, const char *query, SqlParams params, GError **error)
{
    return sql->driver->query(sql, arena, query, params, error);
}

bool sql_execute(Sql *sql, const char *query, SqlParams params, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return sql_query(sql, arena, query, params, error) != NULL;
}

SqlRows *sql_query_over(Sql *sql, Arena *arena, const char *head, const SqlRows *rows,
                        const char *tail, GError **error)
{
    return sql->driver->query_over(sql, arena, head, rows, tail, error);
}

SqlRows *sql_insert(Sql *sql, Arena *arena, const char *target, const SqlRows *rows,
                    const char *tail, GError **error)
{
    const char *head = arena_printf(arena, "INSERT INTO %s", target);
    return sql_query_over(sql, arena, head, rows, tail, error);
}

bool sql_post_over(Sql *sql, const char *head, const SqlRows *rows, const char *tail,
                   GError **error)
{
    return rows->count == 0 || sql->driver->post_over(sql, head, rows, tail, error);
}

bool sql_script(Sql *sql, const char *script, GError **error)
{
    return sql->driver->script(sql, script, error);
}

bool sql_transaction(Sql *sql, bool (*body)(Sql *sql, void *context, GError **error), void *context,
                     GError **error)
{
    if (!sql->driver->begin(sql, error))
        return false;
    if (body(sql, context, error) && sql->driver->end(sql, true, error))
        return true;
    sql->driver->end(sql, false, NULL);
    return false;
}
