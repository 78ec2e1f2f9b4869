/* Access tokens. Only their hashes are stored. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *name;
    const char *role;
    gint64 created_at; /* microseconds since 1970 */
    gint64 revoked_at; /* 0 while it is live */
} TokenInfo;

/* Returns the token itself, which cannot be had again. Fails with ALREADY_EXISTS if a live token
 * has this name. */
const char *store_create_token(Store *store, Arena *arena, const char *name, const char *role,
                               GError **error);

/* Fails with NOT_FOUND if no live token has this name. */
bool store_revoke_token(Store *store, const char *name, GError **error);

/* Every TokenInfo, oldest first. */
GPtrArray *store_list_tokens(Store *store, Arena *arena, GError **error);

/* Fails with UNAUTHENTICATED unless `token` is live. */
const TokenInfo *store_find_token(Store *store, Arena *arena, const char *token, GError **error);

/* The set of the live tokens' hashes, as GBytes. */
GHashTable *store_live_tokens(Store *store, Arena *arena, GError **error);
