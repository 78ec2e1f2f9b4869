#include "store/tokens.h"

#include "base/fault.h"

#include <sodium.h>
#include <string.h>

/* The prefix lets people and secret scanners tell what a token is. */
#define TOKEN_PREFIX "whytap_"
#define SELECT_TOKENS "SELECT name, role, created_at, revoked_at FROM token"

enum { TOKEN_BYTES = 32 };

static TokenInfo *read_info(Arena *arena, const SqlValue *row)
{
    TokenInfo *info = ARENA_NEW(arena, TokenInfo, 1);
    *info = (TokenInfo){row[0].bytes, row[1].bytes, row[2].integer, row[3].integer};
    return info;
}

const char *store_create_token(Store *store, Arena *arena, const char *name, const char *role,
                               GError **error)
{
    unsigned char random[TOKEN_BYTES];
    char hex[2 * TOKEN_BYTES + 1];
    randombytes_buf(random, sizeof random);
    const char *token = arena_printf(arena, TOKEN_PREFIX "%s",
                                     sodium_bin2hex(hex, sizeof hex, random, sizeof random));

    const SqlRows *rows =
        sql_pool_query(store->pool, arena,
                       "INSERT INTO token (hash, name, role, created_at) VALUES ($1, $2, $3, $4)"
                       " ON CONFLICT DO NOTHING RETURNING name",
                       SQL_PARAMS(store_hash(arena, token, strlen(token)), sql_text(name),
                                  sql_text(role), sql_integer(g_get_real_time())),
                       error);
    if (rows && rows->count == 0)
        return FAULT_NULL(error, FAULT_ALREADY_EXISTS,
                          "a token named %s exists; pick another name, or revoke that one first",
                          name);
    return rows ? token : NULL;
}

bool store_revoke_token(Store *store, const char *name, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_pool_query(
        store->pool, arena,
        "UPDATE token SET revoked_at = $2 WHERE name = $1 AND revoked_at IS NULL RETURNING name",
        SQL_PARAMS(sql_text(name), sql_integer(g_get_real_time())), error);
    if (rows && rows->count == 0)
        return FAULT(error, FAULT_NOT_FOUND,
                     "no live token has that name; `cloud-service token list` shows the names");
    return rows != NULL;
}

GPtrArray *store_list_tokens(Store *store, Arena *arena, GError **error)
{
    const SqlRows *rows = sql_pool_query(store->pool, arena, SELECT_TOKENS " ORDER BY created_at",
                                         SQL_NO_PARAMS, error);
    if (!rows)
        return NULL;
    GPtrArray *tokens = arena_list(arena);
    for (size_t i = 0; i < rows->count; i++)
        g_ptr_array_add(tokens, read_info(arena, sql_row(rows, i)));
    return tokens;
}

const TokenInfo *store_find_token(Store *store, Arena *arena, const char *token, GError **error)
{
    const SqlRows *rows = sql_pool_query(
        store->control_pool, arena, SELECT_TOKENS " WHERE hash = $1 AND revoked_at IS NULL",
        SQL_PARAMS(store_hash(arena, token, strlen(token))), error);
    if (rows && rows->count == 0)
        return FAULT_NULL(error, FAULT_UNAUTHENTICATED,
                          "the token is unknown or revoked; make one with `cloud-service token "
                          "create`");
    return rows ? read_info(arena, rows->cells) : NULL;
}

GHashTable *store_live_tokens(Store *store, Arena *arena, GError **error)
{
    const SqlRows *rows =
        sql_pool_query(store->control_pool, arena,
                       "SELECT hash FROM token WHERE revoked_at IS NULL", SQL_NO_PARAMS, error);
    if (!rows)
        return NULL;
    GHashTable *live =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = 0; i < rows->count; i++)
        g_hash_table_add(live, g_bytes_new_static(rows->cells[i].bytes, rows->cells[i].size));
    return arena_adopt(arena, live, (GDestroyNotify)g_hash_table_unref);
}
