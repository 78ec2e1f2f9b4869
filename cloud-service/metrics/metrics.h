/* What the service counts, in Prometheus's text format. */
#pragma once

#include "base/arena.h"

typedef enum {
    METRIC_CALLS,
    METRIC_CALL_SECONDS,
    METRIC_EVENTS,
    METRIC_MODEL_TOKENS,
    METRIC_PLANS_IN_FLIGHT,
    METRIC_DATABASE_UP,
    METRIC_TASKS,
    METRIC_TASKS_ENDED,
    METRIC_QUEUE_WAIT,
    METRIC_QUEUE_PAUSED,
    METRIC_HOSTS_ONLINE,
    METRIC_DEVICES,
    METRIC_CERTIFICATE_EXPIRY,
    METRIC_TOKEN_EXPIRY,
    METRIC_SEARCH_BACKLOG,
    METRIC_SPANS,
    METRIC_TRACES_UP,
    METRIC_COUNT,
} Metric;

/* Any number of threads may use one at once. */
typedef struct Metrics Metrics;

/* Lives as long as `arena`. */
Metrics *metrics_new(Arena *arena);

/* Adds to a counter, sets a gauge, or observes into a histogram. `labels` is as Prometheus writes
 * them, without braces, and holds nothing from a client. */
void metrics_record(Metrics *metrics, Metric metric, const char *labels, double value);

/* One label whose value may be any text: name="value". */
const char *metrics_label(Arena *arena, const char *name, const char *value);

const char *metrics_render(Metrics *metrics, Arena *arena);
