#include "store/webhook_events.h"

/* Nothing is postponed for two hours, so a later time means that the clock was set back. */
#define IS_DUE "(due_at <= whytap_now() OR due_at > whytap_now() + 7200000000)"

int store_want_webhook_events(Store *store, gint64 keep_ms, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    SqlParams keep = SQL_PARAMS(sql_integer(keep_ms * 1000));
    if (!sql_pool_query(store->pool, arena,
                        "UPDATE webhook_state SET wanted_until = whytap_now() + $1", keep, error))
        return -1;
    const SqlRows *deleted = sql_pool_query(
        store->pool, arena,
        "DELETE FROM webhook_event WHERE created_at < whytap_now() - $1 RETURNING 1", keep, error);
    return deleted ? (int)deleted->count : -1;
}

bool store_take_webhook_event(WebhookEvent *event, Store *store, Arena *arena, gint64 lease_ms,
                              GError **error)
{
    *event = (WebhookEvent){0};
    /* This only reads, so on SQLite an idle sender blocks no writer. */
    const SqlRows *due =
        sql_pool_query(store->pool, arena, "SELECT 1 FROM webhook_event WHERE " IS_DUE " LIMIT 1",
                       SQL_NO_PARAMS, error);
    if (!due || due->count == 0)
        return due != NULL;

    const char *query = arena_printf(
        arena,
        "UPDATE webhook_event SET due_at = whytap_now() + $1, attempts = attempts + 1 WHERE id ="
        " (SELECT id FROM webhook_event WHERE " IS_DUE " ORDER BY due_at, created_at LIMIT 1 %s)"
        " RETURNING id, type, data, created_at, attempts",
        store_skip_locked(store));
    const SqlRows *taken =
        sql_pool_query(store->pool, arena, query, SQL_PARAMS(sql_integer(lease_ms * 1000)), error);
    if (!taken || taken->count == 0)
        return taken != NULL;
    const SqlValue *row = taken->cells;
    *event =
        (WebhookEvent){row[0].bytes, row[1].bytes, row[2].bytes, row[3].integer, row[4].integer};
    return true;
}

bool store_postpone_webhook_event(Store *store, const char *id, gint64 delay_ms, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return sql_pool_query(store->pool, arena,
                          "UPDATE webhook_event SET due_at = whytap_now() + $2 WHERE id = $1",
                          SQL_PARAMS(sql_text(id), sql_integer(delay_ms * 1000)), error) != NULL;
}

bool store_delete_webhook_event(Store *store, const char *id, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    return sql_pool_query(store->pool, arena, "DELETE FROM webhook_event WHERE id = $1",
                          SQL_PARAMS(sql_text(id)), error) != NULL;
}
