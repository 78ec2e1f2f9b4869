#include "base/fault.h"
#include "event/event.h"
#include "skill_store/parts.h"
#include "sql/migrate.h"

#include <stdlib.h>

enum { LOCAL_CONNECTIONS = 4 };

extern const EmbeddedFile skill_store_migrations[];

static SkillStore *skill_store_make(const EmbeddingSettings *settings, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    SkillStore *skill_store = ARENA_NEW(arena, SkillStore, 1);
    skill_store->embedder = embedder_new(arena, settings, &cause);
    if (cause) {
        fault_pass(error, &cause);
        return NULL;
    }
    skill_store->arena = g_steal_pointer(&arena);
    return skill_store;
}

static SkillStore *skill_store_start(SkillStore *skill_store, SqlPool *pool)
{
    skill_store->pool = pool;
    skill_store->catalog =
        catalog_new(skill_store->arena, pool,
                    skill_store->embedder ? embedder_model(skill_store->embedder) : "");
    skill_store->backlog = skill_store->embedder ? backlog_start(skill_store) : NULL;
    return skill_store;
}

SkillStore *skill_store_new(SqlPool *pool, const EmbeddingSettings *settings, GError **error)
{
    SkillStore *skill_store = skill_store_make(settings, error);
    return skill_store ? skill_store_start(skill_store, pool) : NULL;
}

/* The cloud's migrations that concern the skill store, numbered from 1. */
static bool migrate(SqlPool *pool, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    size_t count = 0;
    while (skill_store_migrations[count].name)
        count++;
    EmbeddedFile *files = ARENA_NEW(arena, EmbeddedFile, count + 1);
    int latest = 0;
    for (long i = 0, previous = 0; i < (long)count; i++) {
        char *rest = NULL;
        long number = strtol(skill_store_migrations[i].name, &rest, 10);
        latest += number != previous;
        previous = number;
        files[i] = skill_store_migrations[i];
        files[i].name = arena_printf(arena, "%04d%s", latest, rest);
    }
    g_auto(SqlLease) lease = sql_pool_lease(pool, error);
    return lease.sql && sql_migrate(lease.sql, files, latest, error);
}

SkillStore *skill_store_open(const char *path, const EmbeddingSettings *settings, GError **error)
{
    g_autoptr(SkillStore) skill_store = skill_store_make(settings, error);
    if (!skill_store)
        return NULL;
    SqlPool *pool = arena_adopt(skill_store->arena, sql_pool_new(path, LOCAL_CONNECTIONS),
                                (GDestroyNotify)sql_pool_free);
    skill_store->is_own = true;
    return migrate(pool, error) ? skill_store_start(g_steal_pointer(&skill_store), pool) : NULL;
}

void skill_store_free(SkillStore *skill_store)
{
    if (!skill_store)
        return;
    g_clear_pointer(&skill_store->backlog, backlog_stop);
    arena_free(skill_store->arena);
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

bool skill_store_write(const SkillStore *skill_store,
                       bool (*body)(Sql *sql, void *context, GError **error), void *context,
                       GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(skill_store->pool, error);
    return lease.sql &&
           sql_transaction(lease.sql, lock_and_write, &(Writing){body, context}, error);
}

/* Random, since a counter would repeat itself after a restore from a backup. */
bool skill_store_stamp(Sql *sql, const char *skill_id, GError **error)
{
    SqlValue stamp = sql_integer((gint64)g_random_int() << 31 ^ g_random_int());
    return sql_execute(sql, "UPDATE skill SET stamp = $2 WHERE skill_id = $1",
                       SQL_PARAMS(sql_text(skill_id), stamp), error) &&
           sql_execute(sql, "UPDATE shelf SET stamp = $1", SQL_PARAMS(stamp), error);
}

bool skill_store_check_id(const char *field, const char *id, GError **error)
{
    if (event_check_id(id, error))
        return true;
    g_prefix_error(error, "%s ", field);
    return false;
}
