#include "sql/sql.h"

#include "base/fault.h"
#include "sql/postgresql.h"
#include "sql/sqlite.h"

bool sql_is_postgresql(const char *url)
{
    return g_str_has_prefix(url, "postgresql://") || g_str_has_prefix(url, "postgres://");
}

bool sql_check_url(const char *url, GError **error)
{
    if (sql_is_postgresql(url)) {
        if (sql_postgresql_url_is_valid(url))
            return true;
        return FAULT(
            error, FAULT_INVALID_ARGUMENT,
            "must be of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, "
            "with special characters percent-encoded");
    }
    /* A mistyped URL or a libpq connection string must not quietly become a new file. */
    if (g_regex_match_simple("\\A\\s*([\\w+]+:/|(postgres|sqlite|file|jdbc)\\w*:|\\w+=|:memory:)",
                             url, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "must be postgresql://… or the plain path of a SQLite file");
    return true;
}

Sql *sql_connect(const char *url, GError **error)
{
    const SqlDriver *driver = sql_is_postgresql(url) ? &sql_postgresql : &sql_sqlite;
    return driver->connect(url, error);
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

bool sql_defer_over(Sql *sql, const char *head, const SqlRows *rows, const char *tail,
                    GError **error)
{
    return rows->count == 0 || sql->driver->defer_over(sql, head, rows, tail, error);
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
