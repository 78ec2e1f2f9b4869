/* What the server is started with. */
#pragma once

#include "rpc/security.h"

#include <stdatomic.h>

/* Signs in, with `token`, the first browser that knows `code`. */
typedef struct {
    const char *code;
    const char *token;
    atomic_flag is_used;
} ConsoleLink;

typedef struct {
    const RpcEndpoint *listen;
    const RpcEndpoint *cloud;
    const char *hostnames; /* as route_request takes them */
    ConsoleLink *link;     /* may be NULL */
} ConsoleSetup;
