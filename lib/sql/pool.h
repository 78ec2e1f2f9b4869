/* Connections that threads share. One that has died is replaced when it is next wanted, so the pool
 * outlives a restart of the database. */
#pragma once

#include "sql/sql.h"

typedef struct SqlPool SqlPool;

/* Connects only when a connection is wanted. */
SqlPool *sql_pool_new(const char *url, guint limit);
void sql_pool_free(SqlPool *pool);

/* A borrowed connection. Declare it with g_auto, which gives it back. */
typedef struct {
    SqlPool *pool;
    Sql *sql; /* NULL if none could be had */
} SqlLease;

/* Fails as sql_connect does, or with UNAVAILABLE if all connections stay busy. */
SqlLease sql_pool_lease(SqlPool *pool, GError **error);
void sql_lease_end(SqlLease *lease);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SqlLease, sql_lease_end)

/* sql_query on a connection that is leased for it. */
SqlRows *sql_pool_query(SqlPool *pool, Arena *arena, const char *query, SqlParams params,
                        GError **error);
