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

bool url_is_loopback(const char *url);

/* `text` with asterisks for what could be a key in `url`: its password, or its user if it has no
 * password, the two as Basic credentials, and the longer values of its query. */
const char *url_hide_credentials(Arena *arena, const char *url, const char *text);

/* Any text as one segment of a path. */
const char *url_escape(Arena *arena, const char *text);
