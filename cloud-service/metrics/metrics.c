#include "metrics/metrics.h"

#include "base/monitor.h"

#include <string.h>

typedef enum { COUNTER, GAUGE, HISTOGRAM } Kind;

static const char *const kind_names[] = {"counter", "gauge", "histogram"};

static const struct {
    const char *name;
    Kind kind;
    const char *help;
} families[METRIC_COUNT] = {
    [METRIC_CALLS] = {"whytap_rpc_calls_total", COUNTER, "Calls that have ended, by gRPC status."},
    [METRIC_CALL_SECONDS] = {"whytap_rpc_duration_seconds", HISTOGRAM,
                             "How long unary calls took."},
    [METRIC_EVENTS] = {"whytap_events_total", COUNTER, "ReportedEvent events that were settled."},
    [METRIC_MODEL_TOKENS] = {"whytap_model_tokens_total", COUNTER, "Tokens that Plan has used."},
    [METRIC_PLANS_IN_FLIGHT] = {"whytap_plans_in_flight", GAUGE,
                                "Plan calls that wait for a model."},
    [METRIC_DATABASE_UP] = {"whytap_database_up", GAUGE,
                            "Whether the database answered this scrape."},
    [METRIC_TASKS] = {"whytap_tasks", GAUGE, "Tasks that are queued or running, on all replicas."},
    [METRIC_TASKS_ENDED] = {"whytap_tasks_ended_total", COUNTER,
                            "Tasks that reached a final status on this replica."},
    [METRIC_QUEUE_WAIT] = {"whytap_queue_oldest_seconds", GAUGE,
                           "How long the oldest queued task has waited."},
    [METRIC_QUEUE_PAUSED] = {"whytap_queue_paused", GAUGE, "Whether the queue is paused."},
    [METRIC_DEVICES] = {"whytap_devices", GAUGE, "The devices of the hosts that are online."},
    [METRIC_CERTIFICATE_EXPIRY] = {"whytap_certificate_expiry_timestamp_seconds", GAUGE,
                                   "When this replica's TLS certificate expires."},
    [METRIC_TOKEN_EXPIRY] = {"whytap_token_expiry_timestamp_seconds", GAUGE,
                             "When the first token expires, or 0 if none does."},
    [METRIC_HOSTS_ONLINE] = {"whytap_hosts_online", GAUGE, "Hosts with a recent heartbeat."},
    [METRIC_SEARCH_BACKLOG] = {"whytap_search_backlog", GAUGE,
                               "Decisions that cannot be found yet."},
    [METRIC_SPANS] = {"whytap_trace_spans_total", COUNTER,
                      "Spans that the collector answered for."},
    [METRIC_TRACES_UP] = {"whytap_trace_export_up", GAUGE,
                          "Whether the last turn at sending traces went without a fault."},
};

static const char *const bounds[] = {"0.001", "0.005", "0.025", "0.1", "0.5",
                                     "2.5",   "10",    "60",    "+Inf"};

typedef struct {
    double value; /* a histogram's sum */
    guint64 buckets[G_N_ELEMENTS(bounds)];
} Series;

struct Metrics {
    Monitor monitor;
    GHashTable *series[METRIC_COUNT]; /* by their labels */
};

Metrics *metrics_new(Arena *arena)
{
    Metrics *metrics = ARENA_NEW(arena, Metrics, 1);
    monitor_init(&metrics->monitor);
    arena_adopt(arena, &metrics->monitor, (GDestroyNotify)monitor_clear);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        metrics->series[metric] =
            arena_adopt(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        (GDestroyNotify)g_hash_table_unref);
    return metrics;
}

void metrics_record(Metrics *metrics, Metric metric, const char *labels, double value)
{
    MONITOR_HOLD(&metrics->monitor);
    Series *series = g_hash_table_lookup(metrics->series[metric], labels);
    if (!series) {
        series = g_new0(Series, 1);
        g_hash_table_insert(metrics->series[metric], g_strdup(labels), series);
    }
    series->value = families[metric].kind == GAUGE ? value : series->value + value;
    for (size_t i = 0; families[metric].kind == HISTOGRAM && i < G_N_ELEMENTS(bounds); i++)
        series->buckets[i] += value <= g_ascii_strtod(bounds[i], NULL);
}

const char *metrics_label(Arena *arena, const char *name, const char *value)
{
    GString *escaped = g_string_append(arena_string(arena), value);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "\n", "\\n", 0);
    return arena_printf(arena, "%s=\"%s\"", name, escaped->str);
}

static void render_sample(GString *text, Metric metric, const char *suffix, const char *labels,
                          double value)
{
    g_string_append_printf(text, *labels ? "%s%s{%s} %.15g\n" : "%s%s%s %.15g\n",
                           families[metric].name, suffix, labels, value);
}

static void render_series(GString *text, Metric metric, const char *labels, const Series *series)
{
    if (families[metric].kind != HISTOGRAM) {
        render_sample(text, metric, "", labels, series->value);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++) {
        g_autofree char *bounded =
            g_strdup_printf("%s%sle=\"%s\"", labels, *labels ? "," : "", bounds[i]);
        render_sample(text, metric, "_bucket", bounded, (double)series->buckets[i]);
    }
    render_sample(text, metric, "_sum", labels, series->value);
    render_sample(text, metric, "_count", labels,
                  (double)series->buckets[G_N_ELEMENTS(bounds) - 1]);
}

const char *metrics_render(Metrics *metrics, Arena *arena)
{
    GString *text = arena_string(arena);
    MONITOR_HOLD(&metrics->monitor);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", families[metric].name,
                               families[metric].help, families[metric].name,
                               kind_names[families[metric].kind]);
        g_autoptr(GList) all =
            g_list_sort(g_hash_table_get_keys(metrics->series[metric]), (GCompareFunc)strcmp);
        for (const GList *labels = all; labels; labels = labels->next)
            render_series(text, metric, labels->data,
                          g_hash_table_lookup(metrics->series[metric], labels->data));
    }
    return text->str;
}
