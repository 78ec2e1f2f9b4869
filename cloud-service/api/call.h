/* What handlers need to know of their call. Private to this folder. */
#pragma once

#include "api/access.h"
#include "api/api.h"
#include "api/turns.h"
#include "store/ingest.h"

#include <stdatomic.h>

/* Each exchange's context. */
struct Api {
    ApiParts parts;
    Ingest *ingest;
    Access *access;
    Turns *turns;
    atomic_int plans_in_flight;
};

enum {
    CALL_SLICE_MS = 500,    /* how often a handler that waits looks at its call */
    CALL_RECHECK_MS = 5000, /* how long it trusts the bell before it looks for itself */
};

Api *call_api(const RpcExchange *exchange);
Store *call_store(const RpcExchange *exchange);

/* The name of the caller's token. */
const char *call_name(const RpcExchange *exchange);

/* The one host whose tasks the caller may read, or NULL if it may read all. */
const char *call_readable_host(const RpcExchange *exchange);

/* Fails with INVALID_ARGUMENT, naming the field task_id. */
bool call_check_task_id(const char *task_id, GError **error);

/* The task, if the caller may read it. Every read of its records starts here. */
Pb__Task *call_readable_task(RpcExchange *exchange, Arena *arena, const char *task_id,
                             GError **error);

/* Fails if the client is gone, its token is revoked, or the service is stopping. */
bool call_check(RpcExchange *exchange, GError **error);

/* Waits until `listener` is rung, `until` has come, or it is time to look anyway. Fails as
 * call_check does. */
bool call_wait(RpcExchange *exchange, SqlListener *listener, Deadline until, GError **error);
