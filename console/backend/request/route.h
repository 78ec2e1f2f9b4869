/* What an HTTP request asks for, and whether it may, judged from its head alone. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Any bytes but NUL. A header that was not sent is NULL. */
typedef struct {
    const char *method;
    const char *path; /* decoded, and without its query */
    const char *host;
    const char *origin;
    const char *fetch_site; /* Sec-Fetch-Site */
    const char *content_type;
    const char *content_length;
} RequestHead;

typedef enum {
    ROUTE_REFUSED,
    ROUTE_HEALTH,
    ROUTE_ASSET,
    ROUTE_PAGE,
    ROUTE_SIGN_IN,
    ROUTE_USE_LINK,
    ROUTE_SIGN_OUT,
    ROUTE_CALL,
} RouteKind;

typedef struct {
    RouteKind kind;
    const char *name; /* of an asset, or "/package.Service/Method"; it points into the path */
    size_t body_limit;
    /* Of a refusal. The reason quotes nothing of the request. */
    unsigned status;
    const char *reason;
} Route;

/* `hostnames` are the names, with commas between, by which the Console may be asked for. It may be
 * NULL, since localhost and IP addresses always do: no other site's page can be given those. */
Route route_request(const RequestHead *head, const char *hostnames);

/* Fails with INVALID_ARGUMENT unless `hostnames` is such a list. */
bool route_check_hostnames(const char *hostnames, GError **error);
