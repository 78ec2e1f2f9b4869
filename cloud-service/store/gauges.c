#include "store/gauges.h"

#include "store/schema.h"

bool store_read_gauges(StoreGauges *gauges, Store *store, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_pool_query(store->pool, arena,
                       "SELECT (SELECT count(*) FROM host WHERE " SCHEMA_HOST_IS_ONLINE "),"
                       " (SELECT count(*) FROM task WHERE status = 'queued'),"
                       " (SELECT count(*) FROM task WHERE status = 'running'),"
                       " (SELECT count(*) FROM search_backlog)",
                       SQL_NO_PARAMS, error);
    if (!rows)
        return false;
    const SqlValue *counts = rows->cells;
    *gauges =
        (StoreGauges){counts[0].integer, counts[1].integer, counts[2].integer, counts[3].integer};
    return true;
}
