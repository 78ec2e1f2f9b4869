#include "api/api.h"
#include "app/commands.h"
#include "base/log.h"
#include "base/stop.h"
#include "maintenance/maintenance.h"
#include "metrics/endpoint.h"
#include "rpc/certificate.h"
#include "traces/traces.h"
#include "webhook/webhook.h"

#include <malloc.h>
#include <string.h>

enum { GRACE_MS = 5000, DAY_MS = 24 * 3600 * 1000 };

/* By default glibc has eight heaps for each core, and each keeps the most that it ever held. With a
 * thread for each call, a burst of large messages then takes twice the memory that is in use. */
static void limit_unused_memory(void)
{
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 2);
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}

static bool add_model(GPtrArray *models, Arena *arena, LlmSettings settings, const char *name,
                      GError **error)
{
    settings.model = name;
    Llm *llm = arena_adopt(arena, llm_new(&settings, error), (GDestroyNotify)llm_free);
    if (llm) {
        g_ptr_array_add(models, llm);
        g_message("model: %s", llm_describe(llm));
    }
    return llm != NULL;
}

static GPtrArray *make_models(Arena *arena, const CloudSettings *settings, GError **error)
{
    GPtrArray *models = arena_list(arena);
    if (!llm_settings_name_a_provider(&settings->model)) {
        g_message(
            "no model is set. Exact steps and recordings still run; for goals, set a key here, "
            "or AI_PLANNER_TRANSPORT=direct on the hosts");
        return models;
    }
    if (!add_model(models, arena, settings->model, settings->model.model, error))
        return NULL;
    g_auto(GStrv) others =
        g_strsplit(settings->allowed_models ? settings->allowed_models : "", ",", -1);
    for (char **name = others; *name; name++) {
        g_strstrip(*name);
        if (**name && !add_model(models, arena, settings->model, *name, error))
            return NULL;
    }
    return models;
}

/* The address with the port that was really taken. */
static const char *with_port(Arena *arena, const char *address, int port)
{
    return arena_printf(arena, "%.*s:%d", (int)(strrchr(address, ':') - address), address, port);
}

static bool serve_metrics(Arena *arena, const char *address, Api *api, GError **error)
{
    int port = metrics_serve(arena, address, api_render_metrics, api, error);
    if (port == 0)
        g_prefix_error(error, "--metrics: ");
    else
        g_message("metrics at http://%s/metrics", with_port(arena, address, port));
    return port != 0;
}

ExitCode command_serve(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                       GError **error)
{
    const CloudSettings *settings = values;
    limit_unused_memory();
    log_start_service(g_str_equal(settings->log_format, "json"));
    TraceTarget trace_target;
    if (!trace_target_resolve(&trace_target, arena, &settings->traces, error))
        return EXIT_USAGE;
    if (!webhook_settings_check(&settings->webhook, error))
        return EXIT_USAGE;
    const RpcEndpoint *endpoint =
        rpc_server_endpoint(arena, settings->listen, &settings->security, error);
    if (!endpoint)
        return cli_exit_code(*error);
    GPtrArray *models = make_models(arena, settings, error);
    if (!models)
        return cli_exit_code(*error);
    Store *store = database_open(arena, settings, error);
    if (!store)
        return cli_exit_code(*error);

    g_autoptr(Stop) stop = stop_new();
    SkillStore *skill_store =
        arena_adopt(arena, skill_store_new(store->pool, &settings->embedding, error),
                    (GDestroyNotify)skill_store_free);
    if (!skill_store)
        return cli_exit_code(*error);
    sql_notifier_start_relay(store->notifier, store->url);
    g_autoptr(Webhook) webhook =
        settings->webhook.url ? webhook_start(store, &settings->webhook, error) : NULL;
    if (*error)
        return cli_exit_code(*error);
    gint64 certificate_expiry =
        endpoint->uses_tls ? rpc_certificate_expiry(endpoint->certificate) : 0;
    gint64 lease_ms = settings->lease_seconds * 1000;
    g_autoptr(Maintenance) maintenance = maintenance_start(
        store, (MaintenanceSettings){
                   .lease_ms = lease_ms,
                   .silence_ms = settings->silence_seconds * 1000,
                   .retention_ms = settings->retention_days * DAY_MS,
                   .screenshot_retention_ms = settings->screenshot_retention_days * DAY_MS,
                   .certificate_expiry = certificate_expiry,
               });
    Metrics *metrics = metrics_new(arena);
    if (certificate_expiry)
        metrics_record(metrics, METRIC_CERTIFICATE_EXPIRY, "",
                       (double)certificate_expiry / G_USEC_PER_SEC);
    g_autoptr(Traces) traces = traces_start(store, metrics, trace_target);
    Api *api = api_new((ApiConfig){store, skill_store, metrics, models, settings->max_plans,
                                   lease_ms, settings->stall_seconds * 1000, settings->limits});
    arena_adopt(arena, api, (GDestroyNotify)api_free);
    if (settings->metrics && !serve_metrics(arena, settings->metrics, api, error))
        return EXIT_UNUSABLE;

    RpcService service = api_service(api);
    RpcServer *server = rpc_server_start(endpoint, &service, error);
    if (!server) {
        g_prefix_error(error, "--listen: ");
        return EXIT_UNUSABLE;
    }
    g_message("listening on %s", with_port(arena, settings->listen, rpc_server_port(server)));

    stop_wait(stop);
    g_message("stopping");
    rpc_server_stop(server, GRACE_MS);
    return EXIT_DONE;
}
