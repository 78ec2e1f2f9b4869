/* A signed-in browser holds its token in two halves: a sealed copy in an HttpOnly cookie, and the
 * key in its page's storage, which it sends as a header. A script never sees the cookie. Another
 * server on the same host, to which a browser sends cookies whatever the port, never sees the key.
 * The Console keeps nothing, so a session outlives it and works with any replica. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Both are base64url. */
typedef struct {
    const char *cookie;
    const char *key;
} Session;

/* Fails with INVALID_ARGUMENT unless `token` could be sent as one. The message starts with "must
 * be", and does not quote it. */
bool session_check_token(const char *token, GError **error);

Session session_seal(Arena *arena, const char *token);

/* The token. Either half may be NULL or any bytes. Fails with UNAUTHENTICATED. */
const char *session_open(Arena *arena, Session session, GError **error);

/* The cookie's name at a Host header's port, so that two Consoles on a host keep two sessions. */
const char *session_cookie_name(Arena *arena, const char *host);

/* The text at `key` in a sign-in's JSON body, trimmed. Fails with INVALID_ARGUMENT. */
const char *session_read_credential(Arena *arena, const char *body, size_t size, const char *key,
                                    GError **error);

/* 256 random bits, as base64url. */
const char *session_new_secret(Arena *arena);
