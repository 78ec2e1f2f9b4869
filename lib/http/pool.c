#include "http/pool.h"

#include "base/monitor.h"

enum { MOST_IDLE = 8 };

struct HttpPool {
    Monitor monitor;
    HttpClient *idle[MOST_IDLE]; /* a stack: the latest connection is the likeliest to be alive */
    size_t count;
};

static void clear(void *object)
{
    HttpPool *pool = object;
    for (size_t i = 0; i < pool->count; i++)
        http_client_free(pool->idle[i]);
    monitor_clear(&pool->monitor);
}

HttpPool *http_pool_new(Arena *arena)
{
    HttpPool *pool = ARENA_NEW(arena, HttpPool, 1);
    monitor_init(&pool->monitor);
    return arena_adopt(arena, pool, clear);
}

static HttpClient *take(HttpPool *pool)
{
    MONITOR_HOLD(&pool->monitor);
    return pool->count > 0 ? pool->idle[--pool->count] : http_client_new();
}

static void give_back(HttpPool *pool, HttpClient *client)
{
    /* Declared first, so that a surplus client is closed after the lock is released. */
    g_autoptr(HttpClient) surplus = client;
    MONITOR_HOLD(&pool->monitor);
    if (pool->count < MOST_IDLE)
        pool->idle[pool->count++] = g_steal_pointer(&surplus);
}

HttpReply *http_pool_send(HttpPool *pool, Arena *arena, const HttpRequest *request,
                          Deadline deadline, GError **error)
{
    HttpClient *client = take(pool);
    HttpReply *reply = http_send(client, arena, request, deadline, error);
    give_back(pool, client);
    return reply;
}
