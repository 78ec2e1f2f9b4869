/* What handlers need to know of their call. Private to this folder. */
#pragma once

#include "api/access.h"
#include "api/api.h"
#include "api/claim_gate.h"
#include "api/memory_watchdog.h"
#include "api/task_feed.h"
#include "store/ingest.h"

#include <stdatomic.h>

/* Each exchange's context. */
struct Api {
    ApiConfig config;
    Ingest *ingest;
    Access *access;
    ClaimGate *claim_gate;
    TaskFeeds *feeds;
    MemoryWatchdog *watchdog;
    atomic_int plans_in_flight;
};

enum {
    CALL_SLICE_MS = 500,    /* how often a waiting handler checks its call */
    CALL_RECHECK_MS = 5000, /* how often it polls, in case a notification was lost */
};

Api *call_api(const RpcExchange *exchange);
Store *call_store(const RpcExchange *exchange);

/* The name of the caller's token. */
const char *call_name(const RpcExchange *exchange);

/* The caller, as the store needs to know it. */
Viewer call_viewer(const RpcExchange *exchange);

typedef void *UnaryHandler(RpcExchange *exchange, const void *message, GError **error);

/* Runs a handler that reads a page or a picture, once the caller's read budget has room for the
 * largest response. What the real response takes stays reserved until the call ends. */
void *call_read(RpcExchange *exchange, UnaryHandler *handler, const void *message, GError **error);

/* Checks the id, and reads the task as the caller. Fails with NOT_FOUND or PERMISSION_DENIED. */
Pb__Task *call_get_task(RpcExchange *exchange, const char *task_id, GError **error);

/* Fails if the client is gone, its token is revoked, or the service is stopping. */
bool call_check(RpcExchange *exchange, GError **error);

/* Waits until `listener` is notified, `until` has come, or it is time to poll. Fails as
 * call_check does. */
bool call_wait(RpcExchange *exchange, SqlListener *listener, Deadline until, GError **error);
