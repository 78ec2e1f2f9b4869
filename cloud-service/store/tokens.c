#include "store/tokens.h"

#include "base/fault.h"

#include <sodium.h>
#include <string.h>

/* The prefix lets people and secret scanners tell what a token is. */
#define TOKEN_PREFIX "whytap_"
#define COLUMNS "name, role, created_at, coalesce(overlap_until, revoked_at), expires_at"
#define IS_NOT_REVOKED "(revoked_at IS NULL OR overlap_until > whytap_now())"
#define IS_NOT_EXPIRED "(expires_at IS NULL OR expires_at > whytap_now())"
#define NO_SUCH_NAME "no live token has that name; `cloud-service token list` shows the names"

enum { TOKEN_BYTES = 32 };

/* The migrations that made the table, and added expiry to it. */
enum { TABLE_MIGRATION = 6, EXPIRY_MIGRATION = 14 };

static TokenInfo *read_info(Arena *arena, const SqlValue *row)
{
    TokenInfo *info = ARENA_NEW(arena, TokenInfo, 1);
    *info = (TokenInfo){row[0].bytes, row[1].bytes, row[2].integer, row[3].integer, row[4].integer};
    return info;
}

static const char *insert_token(Sql *sql, Arena *arena, const char *name, const char *role,
                                gint64 lifetime_ms, GError **error)
{
    unsigned char random[TOKEN_BYTES];
    char hex[2 * TOKEN_BYTES + 1];
    randombytes_buf(random, sizeof random);
    const char *token = arena_printf(arena, TOKEN_PREFIX "%s",
                                     sodium_bin2hex(hex, sizeof hex, random, sizeof random));

    const SqlRows *rows =
        sql_query(sql, arena,
                  "INSERT INTO token (hash, name, role, created_at, expires_at)"
                  " VALUES ($1, $2, $3, whytap_now(), whytap_now() + nullif($4, 0))"
                  " ON CONFLICT DO NOTHING RETURNING name",
                  SQL_PARAMS(store_hash(arena, token, strlen(token)), sql_text(name),
                             sql_text(role), sql_integer(lifetime_ms * 1000)),
                  error);
    if (!rows)
        return NULL;
    if (rows->count == 0)
        return FAULT_NULL(error, FAULT_ALREADY_EXISTS,
                          "a token named %s exists; pick another name, or revoke that one first,"
                          " or replace it with `token rotate`",
                          name);
    return token;
}

const char *store_create_token(Store *store, Arena *arena, const char *name, const char *role,
                               gint64 lifetime_ms, GError **error)
{
    g_auto(SqlLease) lease = sql_pool_lease(store->pool, error);
    if (!lease.sql)
        return NULL;
    return insert_token(lease.sql, arena, name, role, lifetime_ms, error);
}

typedef struct {
    Arena *arena;
    const char *name;
    gint64 overlap_ms, lifetime_ms;
    const char *new_token;
} Rotation;

static bool rotate(Sql *sql, void *context, GError **error)
{
    Rotation *rotation = context;
    /* No earlier token of this name may outlast the new overlap either. */
    if (!sql_execute(sql,
                     "UPDATE token SET overlap_until = whytap_now() + nullif($2, 0)"
                     " WHERE name = $1 AND overlap_until > whytap_now() + $2",
                     SQL_PARAMS(sql_text(rotation->name), sql_integer(rotation->overlap_ms * 1000)),
                     error))
        return false;
    const SqlRows *rows = sql_query(
        sql, rotation->arena,
        "UPDATE token SET revoked_at = whytap_now(), overlap_until = whytap_now() + nullif($2, 0)"
        " WHERE name = $1 AND revoked_at IS NULL RETURNING " COLUMNS,
        SQL_PARAMS(sql_text(rotation->name), sql_integer(rotation->overlap_ms * 1000)), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return FAULT(error, FAULT_NOT_FOUND, NO_SUCH_NAME);
    const TokenInfo *old = read_info(rotation->arena, rows->cells);
    gint64 lifetime_ms = rotation->lifetime_ms;
    if (lifetime_ms == 0 && old->expires_at)
        lifetime_ms = (old->expires_at - old->created_at) / 1000;
    rotation->new_token =
        insert_token(sql, rotation->arena, old->name, old->role, lifetime_ms, error);
    return rotation->new_token != NULL;
}

const char *store_rotate_token(Store *store, Arena *arena, const char *name, gint64 overlap_ms,
                               gint64 lifetime_ms, GError **error)
{
    Rotation rotation = {arena, name, overlap_ms, lifetime_ms, NULL};
    if (!store_transaction(store, rotate, &rotation, error))
        return NULL;
    return rotation.new_token;
}

bool store_revoke_token(Store *store, const char *name, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_pool_query(store->pool, arena,
                       "UPDATE token SET revoked_at = whytap_now(), overlap_until = NULL"
                       " WHERE name = $1 AND " IS_NOT_REVOKED " RETURNING name",
                       SQL_PARAMS(sql_text(name)), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return FAULT(error, FAULT_NOT_FOUND, NO_SUCH_NAME);
    return true;
}

GPtrArray *store_list_tokens(Store *store, Arena *arena, GError **error)
{
    int migration;
    if (!store_read_migration(&migration, store, error))
        return NULL;
    GPtrArray *tokens = arena_list(arena);
    if (migration < TABLE_MIGRATION)
        return tokens;
    const char *columns =
        migration < EXPIRY_MIGRATION ? "name, role, created_at, revoked_at, 0" : COLUMNS;
    const SqlRows *rows =
        sql_pool_query(store->pool, arena,
                       arena_printf(arena, "SELECT %s FROM token ORDER BY created_at", columns),
                       SQL_NO_PARAMS, error);
    if (!rows)
        return NULL;
    for (size_t i = 0; i < rows->count; i++)
        g_ptr_array_add(tokens, read_info(arena, sql_row(rows, i)));
    return tokens;
}

const TokenInfo *store_find_token(Store *store, Arena *arena, const char *token, GError **error)
{
    const SqlRows *rows = sql_pool_query(
        store->control_pool, arena,
        "SELECT " COLUMNS ", " IS_NOT_EXPIRED " FROM token WHERE hash = $1 AND " IS_NOT_REVOKED,
        SQL_PARAMS(store_hash(arena, token, strlen(token))), error);
    if (!rows)
        return NULL;
    if (rows->count == 0)
        return FAULT_NULL(
            error, FAULT_UNAUTHENTICATED,
            "the token is unknown or revoked; make one with `cloud-service token create`");
    const TokenInfo *info = read_info(arena, rows->cells);
    if (!rows->cells[rows->width - 1].integer)
        return FAULT_NULL(error, FAULT_UNAUTHENTICATED,
                          "the token has expired; replace it with `cloud-service token rotate %s`",
                          info->name);
    return info;
}

GHashTable *store_live_tokens(Store *store, Arena *arena, GError **error)
{
    const SqlRows *rows =
        sql_pool_query(store->control_pool, arena,
                       "SELECT hash FROM token WHERE " IS_NOT_REVOKED " AND " IS_NOT_EXPIRED,
                       SQL_NO_PARAMS, error);
    if (!rows)
        return NULL;
    GHashTable *live =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = 0; i < rows->count; i++)
        g_hash_table_add(live, g_bytes_new_static(rows->cells[i].bytes, rows->cells[i].size));
    return arena_adopt(arena, live, (GDestroyNotify)g_hash_table_unref);
}
