/* The metrics that are read afresh for each scrape. */
#include "api/call.h"
#include "message/message.h"
#include "store/gauges.h"
#include "store/hosts.h"

static void record_ended_tasks(Metrics *metrics, Store *store, Arena *arena)
{
    for (int status = 0; status < STORE_STATUSES; status++) {
        if (!event_status_is_final(status))
            continue;
        const char *name = message_enum_name(arena, &pb__task_status__descriptor, status);
        metrics_record(metrics, METRIC_TASKS_ENDED, metrics_label(arena, "status", name),
                       (double)atomic_exchange(&store->ended[status], 0));
    }
}

static void record_devices(Metrics *metrics, const GPtrArray *hosts)
{
    int idle = 0, busy = 0, unhealthy = 0;
    for (guint i = 0; i < hosts->len; i++) {
        const Pb__Host *host = hosts->pdata[i];
        for (size_t j = 0; j < host->n_devices; j++) {
            if (!host->devices[j]->healthy)
                unhealthy++;
            else if (host->devices[j]->task_id)
                busy++;
            else
                idle++;
        }
    }
    metrics_record(metrics, METRIC_DEVICES, "state=\"idle\"", idle);
    metrics_record(metrics, METRIC_DEVICES, "state=\"busy\"", busy);
    metrics_record(metrics, METRIC_DEVICES, "state=\"unhealthy\"", unhealthy);
}

static double seconds(gint64 microseconds)
{
    return (double)microseconds / G_USEC_PER_SEC;
}

/* False if the database did not answer. */
static bool record_database(Metrics *metrics, Store *store, Arena *arena)
{
    StoreGauges gauges;
    if (!store_read_gauges(&gauges, store, NULL))
        return false;
    const GPtrArray *hosts = store_online_hosts(store, VIEWER_SERVICE, arena, NULL);
    if (!hosts)
        return false;
    metrics_record(metrics, METRIC_TASKS, "status=\"queued\"", (double)gauges.tasks_queued);
    metrics_record(metrics, METRIC_TASKS, "status=\"running\"", (double)gauges.tasks_running);
    metrics_record(metrics, METRIC_QUEUE_WAIT, "", seconds(gauges.longest_wait));
    metrics_record(metrics, METRIC_QUEUE_PAUSED, "", gauges.is_queue_paused);
    metrics_record(metrics, METRIC_HOSTS_ONLINE, "", (double)gauges.hosts_online);
    metrics_record(metrics, METRIC_SEARCH_BACKLOG, "", (double)gauges.search_backlog);
    metrics_record(metrics, METRIC_TOKEN_EXPIRY, "", seconds(gauges.next_token_expiry));
    record_devices(metrics, hosts);
    return true;
}

const char *api_render_metrics(void *context, Arena *arena)
{
    const Api *api = context;
    Metrics *metrics = api->config.metrics;
    metrics_record(metrics, METRIC_DATABASE_UP, "",
                   record_database(metrics, api->config.store, arena));
    metrics_record(metrics, METRIC_PLANS_IN_FLIGHT, "", api->plans_in_flight);
    record_ended_tasks(metrics, api->config.store, arena);
    return metrics_render(metrics, arena);
}
