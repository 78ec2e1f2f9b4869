#include "sql/sqlite.h"

#include "base/fault.h"
#include "base/retry.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUSY_TIMEOUT_MS = 10000 };

typedef struct {
    Sql base;
    sqlite3 *handle;
    char *path;
    GHashTable *statements; /* by their text */
} Sqlite;

static bool fail(Sqlite *db, GError **error)
{
    Fault code = FAULT_UNAVAILABLE;
    switch (sqlite3_errcode(db->handle)) {
    case SQLITE_CONSTRAINT:
        code = sqlite3_extended_errcode(db->handle) == SQLITE_CONSTRAINT_UNIQUE ||
                       sqlite3_extended_errcode(db->handle) == SQLITE_CONSTRAINT_PRIMARYKEY
                   ? FAULT_ALREADY_EXISTS
                   : FAULT_INVALID_ARGUMENT;
        break;
    case SQLITE_TOOBIG:
        code = FAULT_INVALID_ARGUMENT;
        break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        code = FAULT_DATA_LOSS;
        db->base.has_met_damage = true;
        break;
    case SQLITE_ERROR:
    case SQLITE_MISUSE:
    case SQLITE_RANGE:
        code = FAULT_INTERNAL;
        break;
    }
    return FAULT(error, code, "%s: %s", db->path, sqlite3_errmsg(db->handle));
}

static bool run_script(Sql *sql, const char *script, GError **error)
{
    Sqlite *db = (Sqlite *)sql;
    return sqlite3_exec(db->handle, script, NULL, NULL, NULL) == SQLITE_OK || fail(db, error);
}

static void disconnect(Sql *sql)
{
    Sqlite *db = (Sqlite *)sql;
    g_hash_table_unref(db->statements);
    sqlite3_close(db->handle);
    g_free(db->path);
    g_free(db);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

/* SQLite would make the file readable by all, and gives its side files the same mode. An existing
 * file is not opened here, since closing it would drop this process's locks on it. */
static bool create_private(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return FAULT(error, FAULT_UNAVAILABLE, "cannot make the folder %s: %s", folder,
                     g_strerror(errno));
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 && errno != EEXIST)
        return FAULT(error, FAULT_UNAVAILABLE, "cannot make %s: %s", path, g_strerror(errno));
    if (file >= 0)
        close(file);
    return true;
}

static void now(sqlite3_context *call, int count G_GNUC_UNUSED,
                sqlite3_value **values G_GNUC_UNUSED)
{
    sqlite3_result_int64(call, g_get_real_time());
}

/* Replaces SQLite's lower(), which handles only A to Z. */
static void lower(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    const char *bytes = (const char *)sqlite3_value_text(values[0]);
    g_autofree char *text = bytes ? g_utf8_make_valid(bytes, -1) : NULL;
    sqlite3_result_text(call, text ? g_utf8_strdown(text, -1) : NULL, -1, g_free);
}

/* Two processes that switch a new file to WAL at once get SQLITE_BUSY with no wait. */
static bool configure(Sqlite *db, GError **error)
{
    Retry retry = {.first_ms = 5, .longest_ms = 200};
    Deadline deadline = deadline_within(DEADLINE_NEVER, BUSY_TIMEOUT_MS);
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    sqlite3_create_function(db->handle, "whytap_now", 0, SQLITE_UTF8, NULL, now, NULL, NULL);
    sqlite3_create_function(db->handle, "lower", 1, SQLITE_UTF8, NULL, lower, NULL, NULL);
    while (!run_script(&db->base, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL", NULL)) {
        if (sqlite3_errcode(db->handle) != SQLITE_BUSY ||
            !retry_wait(&retry, deadline, RETRY_BY_POLICY))
            return fail(db, error);
    }
    return true;
}

static bool open_file(Sqlite *db, GError **error)
{
    if (!create_private(db->path, error))
        return false;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(db->path, &db->handle, flags, NULL) != SQLITE_OK)
        return fail(db, error);
    return configure(db, error);
}

static Sql *connect_to(const char *url, GError **error)
{
    Sqlite *db = g_new0(Sqlite, 1);
    db->base.driver = &sql_sqlite;
    db->path = g_strdup(url);
    db->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    if (open_file(db, error))
        return &db->base;
    disconnect(&db->base);
    return NULL;
}

static bool is_reusable(Sql *sql)
{
    return sqlite3_get_autocommit(((Sqlite *)sql)->handle);
}

static sqlite3_stmt *prepare(Sqlite *db, const char *query)
{
    sqlite3_stmt *statement = g_hash_table_lookup(db->statements, query);
    if (!statement && sqlite3_prepare_v3(db->handle, query, -1, SQLITE_PREPARE_PERSISTENT,
                                         &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(db->statements, g_strdup(query), statement);
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int slot, const SqlValue *value)
{
    if (value->is_null)
        return sqlite3_bind_null(statement, slot);
    if (value->type == SQL_TEXT)
        return sqlite3_bind_text64(statement, slot, value->bytes, value->size, SQLITE_STATIC,
                                   SQLITE_UTF8);
    if (value->type == SQL_BLOB)
        return sqlite3_bind_blob64(statement, slot, value->bytes, value->size, SQLITE_STATIC);
    return sqlite3_bind_int64(statement, slot, value->integer);
}

/* To SQLite "$2" is a name, and its slot is that of its first appearance. */
static bool bind_params(sqlite3_stmt *statement, SqlParams params)
{
    for (int slot = 1; slot <= sqlite3_bind_parameter_count(statement); slot++) {
        size_t number = strtoul(sqlite3_bind_parameter_name(statement, slot) + 1, NULL, 10);
        g_assert(number >= 1 && number <= params.count);
        if (bind_value(statement, slot, &params.values[number - 1]) != SQLITE_OK)
            return false;
    }
    return true;
}

static SqlValue read_column(Arena *arena, sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL)
        return sql_null(SQL_TEXT);
    if (type == SQLITE_INTEGER)
        return sql_integer(sqlite3_column_int64(statement, column));
    const void *bytes = sqlite3_column_blob(statement, column);
    size_t size = (size_t)sqlite3_column_bytes(statement, column);
    return (SqlValue){.type = type == SQLITE_BLOB ? SQL_BLOB : SQL_TEXT,
                      .bytes = arena_copy(arena, bytes, size),
                      .size = size};
}

static bool run_once(Sqlite *db, GArray *cells, Arena *arena, sqlite3_stmt *statement,
                     SqlParams params, GError **error)
{
    int step = SQLITE_ERROR;
    if (bind_params(statement, params)) {
        while ((step = sqlite3_step(statement)) == SQLITE_ROW) {
            for (int column = 0; column < sqlite3_column_count(statement); column++) {
                SqlValue value = read_column(arena, statement, column);
                g_array_append_val(cells, value);
            }
        }
    }
    bool done = step == SQLITE_DONE || fail(db, error);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return done;
}

/* Runs `query` once for each row of `inputs`, and gathers all that it returns. */
static SqlRows *run_each(Sqlite *db, Arena *arena, const char *query, const SqlRows *inputs,
                         GError **error)
{
    sqlite3_stmt *statement = prepare(db, query);
    if (!statement) {
        fail(db, error);
        return NULL;
    }
    GArray *cells = arena_adopt(arena, g_array_new(FALSE, FALSE, sizeof(SqlValue)),
                                (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < inputs->count; i++) {
        SqlParams params = {inputs->width ? sql_row(inputs, i) : NULL, inputs->width};
        if (!run_once(db, cells, arena, statement, params, error))
            return NULL;
    }
    size_t width = (size_t)sqlite3_column_count(statement);
    SqlRows *rows = ARENA_NEW(arena, SqlRows, 1);
    *rows = (SqlRows){width ? cells->len / width : 0, width, (SqlValue *)cells->data};
    return rows;
}

static SqlRows *run_query(Sql *sql, Arena *arena, const char *query, SqlParams params,
                          GError **error)
{
    SqlRows once = {1, params.count, (SqlValue *)params.values};
    return run_each((Sqlite *)sql, arena, query, &once, error);
}

static SqlRows *query_over(Sql *sql, Arena *arena, const char *head, const SqlRows *rows,
                           const char *tail, GError **error)
{
    const char *query = arena_printf(arena, "%s VALUES (%s) %s", head,
                                     sql_placeholders(arena, 1, rows->width), tail);
    return run_each((Sqlite *)sql, arena, query, rows, error);
}

static bool defer_over(Sql *sql, const char *head, const SqlRows *rows, const char *tail,
                       GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return query_over(sql, arena, head, rows, tail, error) != NULL;
}

static bool execute(Sql *sql, const char *query, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return run_query(sql, arena, query, SQL_NO_PARAMS, error) != NULL;
}

static bool begin(Sql *sql, GError **error)
{
    return execute(sql, "BEGIN IMMEDIATE", error);
}

static bool end(Sql *sql, bool commit, GError **error)
{
    return execute(sql, commit ? "COMMIT" : "ROLLBACK", error);
}

const SqlDriver sql_sqlite = {
    .name = "sqlite",
    .lock_schema = "", /* the transaction already holds the only write lock */
    .find_table = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = $1",
    .connect = connect_to,
    .close = disconnect,
    .is_reusable = is_reusable,
    .begin = begin,
    .end = end,
    .query = run_query,
    .query_over = query_over,
    .defer_over = defer_over,
    .script = run_script,
};
