/* The whytap.v1 services. */
#pragma once

#include "api/access.h"
#include "llm/llm.h"
#include "metrics/metrics.h"
#include "rpc/server.h"
#include "skill_store/skill_store.h"
#include "store/store.h"

typedef struct {
    Store *store;
    SkillStore *skill_store;
    Metrics *metrics;
    GPtrArray *models; /* of Llm: those that Plan may use, the default first; may be empty */
    gint64 max_plans;  /* in flight */
    gint64 lease_ms;
    gint64 stall_ms;
    AccessLimits limits;
} ApiConfig;

typedef struct Api Api;

/* Borrows the config. */
Api *api_new(ApiConfig config);

/* The server must have stopped. */
void api_free(Api *api);

RpcService api_service(Api *api);

/* The metrics as they stand, with the gauges read afresh. `context` is an Api. */
const char *api_render_metrics(void *context, Arena *arena);
