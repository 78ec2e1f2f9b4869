#include "store/tokens.h"

#include "base/fault.h"
#include "store/audit.h"

#include <sodium.h>
#include <string.h>

/* The prefix lets people and secret scanners tell what a token is. */
#define TOKEN_PREFIX "whytap_"
#define COLUMNS_WITHOUT_PROJECT \
    "name, role, created_at, coalesce(overlap_until, revoked_at), expires_at"
#define COLUMNS COLUMNS_WITHOUT_PROJECT ", project"
#define IS_NOT_REVOKED "(revoked_at IS NULL OR overlap_until > whytap_now())"
#define IS_NOT_EXPIRED "(expires_at IS NULL OR expires_at > whytap_now())"
#define NO_SUCH_NAME "no active token has that name; `cloud-service token list` shows the names"
#define UNKNOWN_OR_REVOKED \
    "the token is unknown or revoked; make one with `cloud-service token create`"

enum { TOKEN_BYTES = 32 };

/* The migrations that made the table, and added expiry and projects to it. */
enum { TABLE_MIGRATION = 6, EXPIRY_MIGRATION = 14, PROJECT_MIGRATION = 18 };

static TokenInfo *read_info(Arena *arena, const SqlValue *row)
{
    TokenInfo *info = ARENA_NEW(arena, TokenInfo, 1);
    *info = (TokenInfo){.name = row[0].bytes,
                        .role = row[1].bytes,
                        .created_at = row[2].integer,
                        .revoked_at = row[3].integer,
                        .expires_at = row[4].integer,
                        .project = row[5].bytes};
    return info;
}

static bool audit_token(Sql *sql, const char *action, const TokenInfo *info, GError **error)
{
    g_autofree char *detail = g_strdup_printf("role %s", info->role);
    return audit_write(
        sql, (AuditEntry){info->project, AUDIT_COMMAND_LINE, action, info->name, detail}, error);
}

static const char *insert_token(Sql *sql, Arena *arena, const TokenInfo *info, gint64 lifetime_ms,
                                GError **error)
{
    unsigned char random[TOKEN_BYTES];
    char hex[2 * TOKEN_BYTES + 1];
    randombytes_buf(random, sizeof random);
    const char *token = arena_printf(arena, TOKEN_PREFIX "%s",
                                     sodium_bin2hex(hex, sizeof hex, random, sizeof random));

    const SqlRows *rows = sql_query(
        sql, arena,
        "INSERT INTO token (hash, name, role, created_at, expires_at, project)"
        " VALUES ($1, $2, $3, whytap_now(), whytap_now() + nullif($4, 0), $5)"
        " ON CONFLICT DO NOTHING RETURNING name",
        SQL_PARAMS(store_hash(arena, token, strlen(token)), sql_text(info->name),
                   sql_text(info->role), sql_integer(lifetime_ms * 1000), sql_text(info->project)),
        error);
    if (!rows)
        return NULL;
    if (rows->count == 0)
        return FAULT_NULL(error, FAULT_ALREADY_EXISTS,
                          "a token named %s exists; pick another name, or revoke that one first,"
                          " or replace it with `token rotate`",
                          info->name);
    return token;
}

typedef struct {
    Arena *arena;
    TokenInfo info;
    gint64 lifetime_ms;
    const char *new_token;
} Creation;

static bool create(Sql *sql, void *context, GError **error)
{
    Creation *creation = context;
    creation->new_token =
        insert_token(sql, creation->arena, &creation->info, creation->lifetime_ms, error);
    if (!creation->new_token)
        return false;
    return audit_token(sql, "token.create", &creation->info, error);
}

const char *store_create_token(Store *store, Arena *arena, const char *name, const char *role,
                               const char *project, gint64 lifetime_ms, GError **error)
{
    Creation creation = {
        arena, {.name = name, .role = role, .project = project}, lifetime_ms, NULL};
    if (!store_transaction(store, create, &creation, error))
        return NULL;
    return creation.new_token;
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
    rotation->new_token = insert_token(sql, rotation->arena, old, lifetime_ms, error);
    if (!rotation->new_token)
        return false;
    return audit_token(sql, "token.rotate", old, error);
}

const char *store_rotate_token(Store *store, Arena *arena, const char *name, gint64 overlap_ms,
                               gint64 lifetime_ms, GError **error)
{
    Rotation rotation = {arena, name, overlap_ms, lifetime_ms, NULL};
    if (!store_transaction(store, rotate, &rotation, error))
        return NULL;
    return rotation.new_token;
}

static bool revoke_name(Sql *sql, void *name, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows =
        sql_query(sql, arena,
                  "UPDATE token SET revoked_at = whytap_now(), overlap_until = NULL"
                  " WHERE name = $1 AND " IS_NOT_REVOKED " RETURNING " COLUMNS,
                  SQL_PARAMS(sql_text(name)), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return FAULT(error, FAULT_NOT_FOUND, NO_SUCH_NAME);
    return audit_token(sql, "token.revoke", read_info(arena, rows->cells), error);
}

bool store_revoke_token(Store *store, const char *name, GError **error)
{
    return store_transaction(store, revoke_name, (char *)name, error);
}

GPtrArray *store_list_tokens(Store *store, Arena *arena, GError **error)
{
    int migration;
    if (!store_read_migration(&migration, store, error))
        return NULL;
    GPtrArray *tokens = arena_list(arena);
    if (migration < TABLE_MIGRATION)
        return tokens;
    const char *columns = COLUMNS;
    if (migration < EXPIRY_MIGRATION)
        columns = "name, role, created_at, revoked_at, 0, '" DEFAULT_PROJECT "'";
    else if (migration < PROJECT_MIGRATION)
        columns = COLUMNS_WITHOUT_PROJECT ", '" DEFAULT_PROJECT "'";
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

const TokenInfo *store_read_token(Store *store, Arena *arena, const char *token, GError **error)
{
    const SqlRows *rows = sql_pool_query(
        store->control_pool, arena,
        "SELECT " IS_NOT_REVOKED ", " IS_NOT_EXPIRED ", " COLUMNS " FROM token WHERE hash = $1",
        SQL_PARAMS(store_hash(arena, token, strlen(token))), error);
    if (!rows)
        return NULL;
    if (rows->count == 0)
        return FAULT_NULL(error, FAULT_UNAUTHENTICATED, UNKNOWN_OR_REVOKED);
    TokenInfo *info = read_info(arena, rows->cells + 2);
    info->is_revoked = rows->cells[0].is_null || !rows->cells[0].integer;
    info->is_expired = !rows->cells[1].integer;
    return info;
}

bool token_check_valid(const TokenInfo *info, GError **error)
{
    if (info->is_revoked)
        return FAULT(error, FAULT_UNAUTHENTICATED, UNKNOWN_OR_REVOKED);
    if (info->is_expired)
        return FAULT(error, FAULT_UNAUTHENTICATED,
                     "the token has expired; replace it with `cloud-service token rotate %s`",
                     info->name);
    return true;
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
