/* Keeps a few idle HTTP clients, and so their connections, for any thread to use. */
#pragma once

#include "http/http.h"

typedef struct HttpPool HttpPool;

/* Lives as long as the arena. */
HttpPool *http_pool_new(Arena *arena);

/* http_send on an idle client, or on a new one if none is idle. */
HttpReply *http_pool_send(HttpPool *pool, Arena *arena, const HttpRequest *request,
                          Deadline deadline, GError **error);
