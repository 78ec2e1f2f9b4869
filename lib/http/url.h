/* The URLs of HTTP services. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Fails with INVALID_ARGUMENT unless `url` is an http or https URL. The other functions take only
 * URLs that have passed. */
bool url_check(const char *url, GError **error);

/* `path`, which starts with a slash, added to the path of `base`. A query in `base` is kept. */
const char *url_join(Arena *arena, const char *base, const char *path);

/* Without its user, password and query, and so fit for a log. */
const char *url_for_display(Arena *arena, const char *url);

/* Such as "https://example.com:8443", in lower case and without a default port. It takes any text,
 * and returns NULL for what is not an http or https URL. */
const char *url_origin(Arena *arena, const char *url);

/* Where a redirect from `from` to `location` leads. It has the user and password of `trusted` if it
 * has the same origin, and otherwise none. NULL if it is no http or https URL, or gives up https.
 */
const char *url_redirect(Arena *arena, const char *trusted, const char *from, const char *location);

bool url_is_loopback(const char *url);

/* What could be a key in `url`: its password, or its user if it has no password, the two as Basic
 * credentials, and each value of its query that has `shortest_value` bytes, which is at least 1.
 * Each is there as it was written, as url_escape writes it, and as plain text. */
GPtrArray *url_secrets(Arena *arena, const char *url, size_t shortest_value);

/* `text` with asterisks for those, but for the query's short values. */
const char *url_hide_credentials(Arena *arena, const char *url, const char *text);

/* Any text as one segment of a path. */
const char *url_escape(Arena *arena, const char *text);
