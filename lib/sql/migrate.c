#include "sql/migrate.h"

#include "base/fault.h"
#include "sql/driver.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const EmbeddedFile *files;
    int target;
    int reached;
} Migration;

static int number_of(const EmbeddedFile *file)
{
    return (int)strtol(file->name, NULL, 10);
}

int sql_migrate_latest(const EmbeddedFile *files)
{
    int latest = 0;
    for (const EmbeddedFile *file = files; file->name; file++)
        latest = MAX(latest, number_of(file));
    return latest;
}

/* The file with this number and `ending` after its first dot, or NULL. */
static const EmbeddedFile *find(const EmbeddedFile *files, int number, const char *ending)
{
    for (const EmbeddedFile *file = files; file->name; file++) {
        if (number_of(file) == number && g_str_equal(strchr(file->name, '.') + 1, ending))
            return file;
    }
    return NULL;
}

bool sql_migrate_current(int *number, Sql *sql, const EmbeddedFile *files, GError **error)
{
    *number = 0;
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *table = sql_query(sql, arena, sql->driver->find_table,
                                     SQL_PARAMS(sql_text("whytap_migration")), error);
    if (!table)
        return false;
    if (table->count == 0)
        return true;

    const SqlRows *rows =
        sql_query(sql, arena, "SELECT number, name FROM whytap_migration ORDER BY number",
                  SQL_NO_PARAMS, error);
    if (!rows)
        return false;
    for (size_t i = 0; i < rows->count; i++) {
        *number = (int)sql_row(rows, i)[0].integer;
        const EmbeddedFile *file = find(files, *number, "sql");
        if (file && g_strcmp0(file->name, sql_row(rows, i)[1].bytes) != 0)
            return FAULT(error, FAULT_FAILED_PRECONDITION,
                         "the database belongs to another program; name a new one");
    }
    if (*number > sql_migrate_latest(files))
        return FAULT(
            error, FAULT_FAILED_PRECONDITION,
            "the database is at migration %d, newer than this program's %d; upgrade the program",
            *number, sql_migrate_latest(files));
    return true;
}

static bool apply_next(Sql *sql, void *context, GError **error)
{
    Migration *migration = context;
    if (!sql_script(sql, sql->driver->lock_schema, error))
        return false;
    if (!sql_migrate_current(&migration->reached, sql, migration->files, error))
        return false;
    if (migration->reached == 0 &&
        !sql_script(sql,
                    "CREATE TABLE IF NOT EXISTS whytap_migration (number INTEGER PRIMARY KEY,"
                    " name TEXT NOT NULL, applied_at BIGINT NOT NULL)",
                    error))
        return false;
    if (migration->reached >= migration->target)
        return true;

    int number = ++migration->reached;
    g_autofree char *ending = g_strconcat(sql->driver->name, ".sql", NULL);
    const EmbeddedFile *shared = find(migration->files, number, "sql");
    const EmbeddedFile *own = find(migration->files, number, ending);
    g_assert(shared);
    if (!sql_script(sql, shared->data, error) || (own && !sql_script(sql, own->data, error))) {
        g_prefix_error(error, "migration %s: ", shared->name);
        return false;
    }
    return sql_execute(
        sql, "INSERT INTO whytap_migration VALUES ($1, $2, $3)",
        SQL_PARAMS(sql_integer(number), sql_text(shared->name), sql_integer(g_get_real_time())),
        error);
}

bool sql_migrate(Sql *sql, const EmbeddedFile *files, int target, GError **error)
{
    if (target > sql_migrate_latest(files))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "there is no migration %d; the last is %d",
                     target, sql_migrate_latest(files));
    Migration migration = {.files = files, .target = target};
    do {
        if (!sql_transaction(sql, apply_next, &migration, error))
            return false;
    } while (migration.reached < target);
    if (migration.reached > target)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the database is already at migration %d, and migrations are not undone",
                     migration.reached);
    return true;
}
