#include "base/fault.h"
#include "event/event.h"
#include "shelf/parts.h"
#include "sql/migrate.h"

#include <stdlib.h>

enum { LOCAL_CONNECTIONS = 4 };

extern const EmbeddedFile shelf_migrations[];

static Shelf *shelf_make(const EmbeddingSettings *settings, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    Shelf *shelf = ARENA_NEW(arena, Shelf, 1);
    shelf->embedder = embedder_new(arena, settings, &cause);
    if (cause) {
        fault_pass(error, &cause);
        return NULL;
    }
    shelf->arena = g_steal_pointer(&arena);
    return shelf;
}

static Shelf *shelf_start(Shelf *shelf, SqlPool *pool)
{
    shelf->pool = pool;
    shelf->catalog =
        catalog_new(shelf->arena, pool, shelf->embedder ? embedder_model(shelf->embedder) : "");
    shelf->backlog = shelf->embedder ? backlog_start(shelf) : NULL;
    return shelf;
}

Shelf *shelf_new(SqlPool *pool, const EmbeddingSettings *settings, GError **error)
{
    Shelf *shelf = shelf_make(settings, error);
    return shelf ? shelf_start(shelf, pool) : NULL;
}

/* The cloud's migrations that concern the shelf, numbered from 1. */
static bool migrate(SqlPool *pool, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    size_t count = 0;
    while (shelf_migrations[count].name)
        count++;
    EmbeddedFile *files = ARENA_NEW(arena, EmbeddedFile, count + 1);
    int latest = 0;
    for (long i = 0, previous = 0; i < (long)count; i++) {
        char *rest = NULL;
        long number = strtol(shelf_migrations[i].name, &rest, 10);
        latest += number != previous;
        previous = number;
        files[i] = shelf_migrations[i];
        files[i].name = arena_printf(arena, "%04d%s", latest, rest);
    }
    g_auto(SqlLease) lease = sql_pool_lease(pool, error);
    return lease.sql && sql_migrate(lease.sql, files, latest, error);
}

Shelf *shelf_open(const char *path, const EmbeddingSettings *settings, GError **error)
{
    g_autoptr(Shelf) shelf = shelf_make(settings, error);
    if (!shelf)
        return NULL;
    SqlPool *pool = arena_adopt(shelf->arena, sql_pool_new(path, LOCAL_CONNECTIONS),
                                (GDestroyNotify)sql_pool_free);
    shelf->is_own = true;
    return migrate(pool, error) ? shelf_start(g_steal_pointer(&shelf), pool) : NULL;
}

void shelf_free(Shelf *shelf)
{
    if (!shelf)
        return;
    g_clear_pointer(&shelf->backlog, backlog_stop);
    arena_free(shelf->arena);
}

typedef struct {
    bool (*body)(Sql *sql, void *context, GError **error);
    void *context;
} Writing;

static bool lock_and_write(Sql *sql, void *context, GError **error)
{
    const Writing *writing = context;
    return sql_execute(sql, "UPDATE shelf SET stamp = stamp", SQL_NO_PARAMS, error) &&
           writing->body(sql, writing->context, error);
}

bool shelf_write(const Shelf *shelf, bool (*body)(Sql *sql, void *context, GError **error),
                 void *context, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(shelf->pool, error);
    return lease.sql &&
           sql_transaction(lease.sql, lock_and_write, &(Writing){body, context}, error);
}

/* Random, since a counter would repeat itself after a restore from a backup. */
bool shelf_stamp(Sql *sql, const char *skill_id, GError **error)
{
    SqlValue stamp = sql_integer((gint64)g_random_int() << 31 ^ g_random_int());
    return sql_execute(sql, "UPDATE skill SET stamp = $2 WHERE skill_id = $1",
                       SQL_PARAMS(sql_text(skill_id), stamp), error) &&
           sql_execute(sql, "UPDATE shelf SET stamp = $1", SQL_PARAMS(stamp), error);
}

bool shelf_check_id(const char *field, const char *id, GError **error)
{
    if (event_check_id(id, error))
        return true;
    g_prefix_error(error, "%s ", field);
    return false;
}
