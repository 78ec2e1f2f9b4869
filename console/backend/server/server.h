/* The Console's HTTP server: the page, sign-in, and the page's calls to the cloud. */
#pragma once

#include "rpc/security.h"

#include <stdatomic.h>

/* Signs in, with `token`, the first browser that knows `code`. */
typedef struct {
    const char *code;
    const char *token;
    atomic_flag is_spent;
} ConsoleLink;

typedef struct {
    const RpcEndpoint *listen;
    const RpcEndpoint *cloud;
    const char *hostnames; /* as route_request takes them */
    ConsoleLink *link;     /* may be NULL */
} ConsoleSetup;

/* Serves until `arena` is freed, which `setup` must last for, and returns the port. Fails with
 * UNAVAILABLE, and returns 0. */
int console_server_start(Arena *arena, const ConsoleSetup *setup, GError **error);
