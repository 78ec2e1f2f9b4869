#include "journal/folder.h"

#include "base/fault.h"
#include "sql/migrate.h"

#include <errno.h>
#include <glib/gstdio.h>

#define FILE_NAME "journal.db"
#define ASIDE_PREFIX "damaged-"
/* Those that a journal of any version has. */
#define TASK_COLUMNS "task_id, sender, is_reported, finished_at"

extern const EmbeddedFile journal_migrations[];

static bool check_pages(Sql *sql, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_query(sql, arena, "PRAGMA integrity_check(1)", SQL_NO_PARAMS, error);
    return rows && (g_strcmp0(rows->cells[0].bytes, "ok") == 0 ||
                    FAULT(error, FAULT_DATA_LOSS, "it fails SQLite's integrity check"));
}

/* Reading every page is slow, so it is done only on a suspicion. */
static Sql *connect_to(const char *folder, bool is_suspect, GError **error)
{
    g_autofree char *path = g_build_filename(folder, FILE_NAME, NULL);
    g_autoptr(Sql) sql = sql_connect(path, error);
    if (!sql || (is_suspect && !check_pages(sql, error)) ||
        !sql_migrate(sql, journal_migrations, sql_migrate_latest(journal_migrations), error))
        return NULL;
    return g_steal_pointer(&sql);
}

/* Gives the journal's new path. Its log goes first, since SQLite deletes one that it finds beside a
 * new file. */
static const char *set_aside(Arena *arena, const char *folder, GError **error)
{
    const char *const names[] = {FILE_NAME "-wal", FILE_NAME "-shm", FILE_NAME};
    char *aside = arena_printf(arena, "%s/" ASIDE_PREFIX "XXXXXX", folder);
    bool moved = g_mkdtemp(aside) != NULL;
    for (size_t i = 0; moved && i < G_N_ELEMENTS(names); i++)
        moved = g_rename(arena_printf(arena, "%s/%s", folder, names[i]),
                         arena_printf(arena, "%s/%s", aside, names[i])) == 0 ||
                errno == ENOENT;
    if (!moved)
        return FAULT_NULL(error, FAULT_DATA_LOSS, "it is damaged, and cannot be set aside: %s",
                          g_strerror(errno));
    return arena_printf(arena, "%s/" FILE_NAME, aside);
}

/* A journal from before migration 3 has no specs. */
static bool copy_spec(Sql *sql, SqlParams task_id, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *tables =
        sql_query(sql, arena, "SELECT 1 FROM old.sqlite_master WHERE name = 'task_spec'",
                  SQL_NO_PARAMS, error);
    if (!tables)
        return false;
    if (tables->count == 0)
        return true;
    return sql_execute(sql,
                       "INSERT INTO main.task_spec SELECT * FROM old.task_spec WHERE task_id = $1",
                       task_id, error);
}

static bool copy_task(Sql *sql, void *task_id, GError **error)
{
    static const char *const statements[] = {
        "INSERT INTO main.task (" TASK_COLUMNS ") SELECT " TASK_COLUMNS
        " FROM old.task WHERE task_id = $1",
        "INSERT INTO main.event SELECT * FROM old.event WHERE task_id = $1",
        "INSERT INTO main.outbox SELECT * FROM old.outbox"
        " WHERE event_id IN (SELECT id FROM main.event WHERE task_id = $1)",
    };
    const SqlParams params = {task_id, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        if (!sql_execute(sql, statements[i], params, error))
            return false;
    }
    return copy_spec(sql, params, error);
}

/* Copies each task whole or not at all, so that none is resumed with a step missing. */
static size_t salvage(Arena *arena, const char *folder, const char *old_path)
{
    g_autoptr(Sql) sql = connect_to(folder, false, NULL);
    if (!sql || !sql_execute(sql, "ATTACH $1 AS old", SQL_PARAMS(sql_text(old_path)), NULL))
        return 0;
    const SqlRows *ids = sql_query(sql, arena, "SELECT task_id FROM old.task", SQL_NO_PARAMS, NULL);
    size_t count = 0;
    for (size_t i = 0; ids && i < ids->count; i++)
        count += sql_transaction(sql, copy_task, sql_row(ids, i), NULL);
    return count;
}

static Sql *replace(const char *folder, const Locks *locks, const GError *damage, GError **error)
{
    if (locks_are_shared(locks))
        return FAULT_NULL(error, FAULT_DATA_LOSS,
                          "it is damaged (%s); stop every host-agent that uses it, and the next to "
                          "start sets it aside",
                          damage->message);
    g_autoptr(Arena) arena = arena_new();
    const char *old_path = set_aside(arena, folder, error);
    if (!old_path)
        return NULL;
    g_warning("the journal is damaged (%s), and is now kept as %s. Tasks copied to a new one: %zu",
              damage->message, old_path, salvage(arena, folder, old_path));
    return connect_to(folder, false, error);
}

Sql *folder_connect(const char *folder, Locks *locks, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const bool is_suspect = locks_is_suspect(locks);
    Sql *sql = connect_to(folder, is_suspect, &cause);
    if (fault_is(cause, FAULT_DATA_LOSS))
        sql = replace(folder, locks, cause, error);
    else if (cause)
        fault_pass(error, &cause);
    if (!sql)
        return NULL;
    if (is_suspect)
        locks_set_suspect(locks, false);
    locks_end_opening(locks);
    return sql;
}

bool folder_check_whole(const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_prefix(name, ASIDE_PREFIX))
            return FAULT(error, FAULT_DATA_LOSS,
                         "%s/%s holds a damaged journal, which may have undelivered records; read "
                         "it with sqlite3's .recover, and then move that folder away",
                         folder, name);
    }
    return true;
}
