#include "store/gauges.h"

#include "store/schema.h"

bool store_read_gauges(StoreGauges *gauges, Store *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "SELECT (SELECT count(*) FROM host WHERE " SCHEMA_HOST_IS_ONLINE "),"
        " (SELECT count(*) FROM task WHERE status = 'queued'),"
        " (SELECT count(*) FROM task WHERE status = 'running'),"
        " (SELECT count(*) FROM search_backlog),"
        " whytap_now() - (SELECT min(created_at) FROM task WHERE status = 'queued'),"
        " (SELECT min(expires_at) FROM token WHERE revoked_at IS NULL), " SCHEMA_QUEUE_IS_PAUSED,
        SQL_NO_PARAMS, error);
    if (!rows)
        return false;
    const SqlValue *row = rows->cells;
    *gauges = (StoreGauges){
        .hosts_online = row[0].integer,
        .tasks_queued = row[1].integer,
        .tasks_running = row[2].integer,
        .search_backlog = row[3].integer,
        .longest_wait = MAX(row[4].integer, 0),
        .next_token_expiry = row[5].integer,
        .is_queue_paused = row[6].integer,
    };
    return true;
}
