/* Access tokens. Only their hashes are stored. Each change goes to the audit log as the command
 * line's. */
#pragma once

#include "store/store.h"

/* Times are microseconds since 1970, or 0 for none. */
typedef struct {
    const char *name;
    const char *role;
    gint64 created_at;
    gint64 revoked_at; /* for a rotated token, the end of its overlap */
    gint64 expires_at;
    const char *project;
    bool is_revoked, is_expired; /* now; only store_read_token sets these */
} TokenInfo;

/* Returns the token itself, which cannot be read again. A `lifetime_ms` of 0 never expires. Fails
 * with ALREADY_EXISTS if a token that is not revoked has this name, in any project. */
const char *store_create_token(Store *store, Arena *arena, const char *name, const char *role,
                               const char *project, gint64 lifetime_ms, GError **error);

/* Returns a new token with the name, role and project of the current one, which works for
 * `overlap_ms` more unless it expires first. A `lifetime_ms` of 0 keeps the current one's. Fails
 * with NOT_FOUND. */
const char *store_rotate_token(Store *store, Arena *arena, const char *name, gint64 overlap_ms,
                               gint64 lifetime_ms, GError **error);

/* Also ends the overlap of the name's earlier tokens. Fails with NOT_FOUND. */
bool store_revoke_token(Store *store, const char *name, GError **error);

/* Every TokenInfo, oldest first. The database need not be migrated. */
GPtrArray *store_list_tokens(Store *store, Arena *arena, GError **error);

/* The token in any state. Fails with UNAUTHENTICATED if it is unknown. */
const TokenInfo *store_read_token(Store *store, Arena *arena, const char *token, GError **error);

/* Fails with UNAUTHENTICATED unless the token was valid when it was read. */
bool token_check_valid(const TokenInfo *info, GError **error);

/* The set of the hashes of the tokens that are valid now, as GBytes. */
GHashTable *store_live_tokens(Store *store, Arena *arena, GError **error);
