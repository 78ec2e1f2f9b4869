#include "skill_store/skill_store.h"

#include "base/fault.h"
#include "skill_store/state.h"
#include "sql/migrate.h"

enum { LOCAL_CONNECTIONS = 4 };

/* Listed in CMakeLists.txt. */
extern const EmbeddedFile skill_store_migrations[];

static SkillStore *allocate(const EmbeddingSettings *settings, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    SkillStore *store = ARENA_NEW(arena, SkillStore, 1);
    store->embedder = embedder_new(arena, settings, &cause);
    if (cause) {
        fault_pass(error, &cause);
        return NULL;
    }
    store->arena = g_steal_pointer(&arena);
    return store;
}

static void start(SkillStore *store, SqlPool *pool)
{
    const char *model = store->embedder ? embedder_model(store->embedder) : "";
    store->pool = pool;
    store->catalog = catalog_new(store->arena, pool, model);
    if (store->embedder)
        store->backlog = backlog_start(pool, store->embedder);
}

SkillStore *skill_store_new(SqlPool *pool, const EmbeddingSettings *settings, GError **error)
{
    SkillStore *store = allocate(settings, error);
    if (store)
        start(store, pool);
    return store;
}

static bool migrate(SqlPool *pool, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(pool, error);
    if (!lease.sql)
        return false;
    return sql_migrate(lease.sql, skill_store_migrations,
                       sql_migrate_latest(skill_store_migrations), error);
}

SkillStore *skill_store_open(const char *path, const EmbeddingSettings *settings, GError **error)
{
    g_autoptr(SkillStore) store = allocate(settings, error);
    if (!store)
        return NULL;
    SqlPool *pool = arena_adopt(store->arena, sql_pool_new(path, LOCAL_CONNECTIONS),
                                (GDestroyNotify)sql_pool_free);
    if (!migrate(pool, error))
        return NULL;
    store->is_local = true;
    start(store, pool);
    return g_steal_pointer(&store);
}

void skill_store_free(SkillStore *store)
{
    if (!store)
        return;
    g_clear_pointer(&store->backlog, backlog_stop);
    arena_free(store->arena);
}
