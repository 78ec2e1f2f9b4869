#include "store/append.h"

#include "base/fault.h"

#include <string.h>

/* A key as words: "task_id a, step_index 2". */
static char *describe_key(Arena *arena, const Table *table, const SqlValue *row)
{
    GString *text = arena_string(arena);
    for (size_t i = 0; i < table->key_width; i++) {
        g_string_append_printf(text, "%s%s ", i ? ", " : "", table->columns[i].name);
        if (row[i].bytes)
            g_string_append(text, row[i].bytes);
        else
            g_string_append_printf(text, "%" G_GINT64_FORMAT, row[i].integer);
    }
    return text->str;
}

/* The rows as they are stored: a shared value is replaced by its hash, and an empty one by NULL. */
static SqlRows *with_hashes(Arena *arena, const Table *table, const SqlRows *rows)
{
    SqlRows *hashed = sql_rows_new(arena, rows->count, rows->width);
    for (size_t i = 0; i < rows->count * rows->width; i++) {
        const SqlValue *cell = &rows->cells[i];
        if (!table->columns[i % rows->width].shared_in)
            hashed->cells[i] = *cell;
        else if (cell->size == 0)
            hashed->cells[i] = sql_null(SQL_BLOB);
        else if (i >= rows->width && sql_value_equal(*cell, rows->cells[i - rows->width]))
            hashed->cells[i] = hashed->cells[i - rows->width];
        else
            hashed->cells[i] = store_hash(arena, cell->bytes, cell->size);
    }
    return hashed;
}

/* The distinct (hash, body) of one shared column, from the rows that `is_new` marks. */
static SqlRows *shared_values(Arena *arena, size_t column, const SqlRows *rows,
                              const SqlRows *hashed, const bool *is_new)
{
    SqlRows *shared = sql_rows_new(arena, rows->count, 2);
    shared->count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        SqlValue hash = sql_row(hashed, i)[column];
        bool wanted = is_new[i] && !hash.is_null;
        for (size_t earlier = 0; wanted && earlier < shared->count; earlier++)
            wanted = !sql_value_equal(hash, sql_row(shared, earlier)[0]);
        if (!wanted)
            continue;
        SqlValue *row = sql_row(shared, shared->count++);
        row[0] = hash;
        row[1] = sql_row(rows, i)[column];
    }
    sql_rows_sort(shared);
    return shared;
}

/* Stores the values that are missing. Each is locked until the commit, so that deleting another
 * task cannot free it. One that appears meanwhile is locked by an update whose condition is false.
 */
static bool store_shared(const Store *store, Sql *sql, Arena *arena, const char *table,
                         const SqlRows *values, GError **error)
{
    const char *tail =
        arena_printf(arena,
                     ") INSERT INTO %s SELECT * FROM given"
                     " WHERE NOT EXISTS (SELECT 1 FROM %s WHERE hash = given.hash %s)"
                     " ON CONFLICT (hash) DO UPDATE SET body = excluded.body WHERE FALSE",
                     table, table, store->is_postgresql ? "FOR KEY SHARE" : "");
    return sql_defer_over(sql, "WITH given (hash, body) AS (", values, tail, error);
}

const bool *append_rows(const Store *store, Sql *sql, Arena *arena, const Table *table,
                        const SqlRows *rows, GError **error)
{
    const SqlRows *hashed = with_hashes(arena, table, rows);
    const SqlRows *inserted = sql_insert(
        sql, arena,
        arena_printf(arena, "%s (%s)", table->name, table_column_names(arena, table, table->width)),
        hashed,
        arena_printf(arena, "ON CONFLICT DO NOTHING RETURNING %s",
                     table_column_names(arena, table, table->key_width)),
        error);
    if (!inserted)
        return NULL;

    /* Of several rows with one key, it was the first that went in. */
    GHashTable *keys = arena_text_table(arena);
    bool *is_new = ARENA_NEW(arena, bool, rows->count);
    for (size_t i = 0; i < inserted->count; i++)
        g_hash_table_add(keys, describe_key(arena, table, sql_row(inserted, i)));
    for (size_t i = 0; i < rows->count; i++)
        is_new[i] = g_hash_table_remove(keys, describe_key(arena, table, sql_row(rows, i)));

    for (size_t column = 0; column < table->width; column++) {
        const char *shared_in = table->columns[column].shared_in;
        if (shared_in && !store_shared(store, sql, arena, shared_in,
                                       shared_values(arena, column, rows, hashed, is_new), error))
            return NULL;
    }
    return is_new;
}

bool append_compare(GError **difference, Sql *sql, const Table *table, const SqlValue *row,
                    GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const ProtobufCMessage *stored = table_get(sql, arena, table, row, error);
    if (!stored && *error)
        return false;
    if (!stored)
        return FAULT(error, FAULT_UNAVAILABLE, "a row vanished while it was locked");

    SqlValue *stored_row = ARENA_NEW(arena, SqlValue, table->width);
    table_row(stored_row, arena, table, stored);
    for (size_t i = 0; i < table->width && !*difference; i++) {
        const Column *column = &table->columns[i];
        if (!sql_value_equal(row[i], stored_row[i]))
            g_set_error(difference, fault_quark(), FAULT_ALREADY_EXISTS,
                        "a different %s is already stored under %s: its %s is not the same",
                        table->type->short_name, describe_key(arena, table, row),
                        column->field ? column->field : column->name);
    }
    return true;
}
