#include "store/store.h"

#include "sql/migrate.h"

#include <sodium.h>

enum { OVERLOAD_MS = 100 };

extern const EmbeddedFile store_migrations[];

Store *store_new(const char *url)
{
    if (sodium_init() < 0)
        g_error("libsodium cannot start");
    Store *store = g_new(Store, 1);
    *store = (Store){.pool = sql_pool_new(url, STORE_GENERAL_CONNECTIONS),
                     .report_pool = sql_pool_new(url, STORE_WRITERS),
                     .control_pool = sql_pool_new(url, STORE_CONTROL_CONNECTIONS),
                     .notifier = sql_notifier_new(),
                     .url = g_strdup(url),
                     .is_postgresql = sql_is_postgresql(url)};
    return store;
}

void store_free(Store *store)
{
    sql_notifier_free(store->notifier);
    sql_pool_free(store->control_pool);
    sql_pool_free(store->report_pool);
    sql_pool_free(store->pool);
    g_free(store->url);
    g_free(store);
}

int store_latest_migration(void)
{
    return sql_migrate_latest(store_migrations);
}

bool store_migrate(Store *store, int target, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    return sql_migrate(lease.sql, store_migrations, target, error);
}

bool store_read_migration(int *number, Store *store, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    return sql_migrate_current(number, lease.sql, store_migrations, error);
}

bool store_ping(Store *store)
{
    g_autoptr(Arena) arena = arena_new();
    return sql_pool_query(store->control_pool, arena, "SELECT 1", SQL_NO_PARAMS, NULL) != NULL;
}

bool store_transaction(Store *store, bool (*body)(Sql *sql, void *context, GError **error),
                       void *context, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return false;
    return sql_transaction(lease.sql, body, context, error);
}

const char *store_skip_locked(const Store *store)
{
    return store->is_postgresql ? "FOR UPDATE SKIP LOCKED" : "";
}

void store_note_overload(Store *store)
{
    store->overloaded_until = g_get_monotonic_time() + OVERLOAD_MS * G_TIME_SPAN_MILLISECOND;
}

bool store_is_overloaded(const Store *store)
{
    return g_get_monotonic_time() < store->overloaded_until;
}

void store_notify(Store *store, const char *topic, ...)
{
    va_list arguments;
    va_start(arguments, topic);
    g_autofree char *text = g_strdup_vprintf(topic, arguments);
    va_end(arguments);
    sql_notifier_notify(store->notifier, text);
}

SqlValue store_hash(Arena *arena, const void *bytes, size_t size)
{
    unsigned char *hash = ARENA_NEW(arena, unsigned char, crypto_generichash_BYTES);
    crypto_generichash(hash, crypto_generichash_BYTES, bytes, size, NULL, 0);
    return sql_blob(hash, crypto_generichash_BYTES);
}
