#include "maintenance/maintenance.h"

#include "base/stop.h"
#include "message/timestamp.h"
#include "store/deletion.h"
#include "store/indexer.h"
#include "store/leases.h"
#include "store/suite_runs.h"
#include "store/task_flows.h"

enum {
    LONGEST_POLL_MS = 5000,
    GATHER_MS = 200, /* lets decisions gather, so that they are indexed in groups */
    YIELD_MS = 200,  /* between passes, while reports are waiting to be stored */
    DELETIONS_PER_PASS = 20,
};

/* Each has a thread, so that a long deletion delays no lease. */
typedef struct {
    const char *name;
    const char *topic; /* notified when there is more to do; NULL if only time brings work */
    /* Returns how much it did if more may be waiting, 0 if not, or -1 on a fault. */
    int (*work)(Maintenance *maintenance, GError **error);
} Job;

typedef struct {
    Maintenance *maintenance;
    const Job *job;
    GThread *thread;
} Worker;

struct Maintenance {
    Store *store;
    MaintenanceSettings settings;
    gint64 next_certificate_warning; /* by the monotonic clock */
    atomic_bool stopping;
    Worker *workers; /* one for each job */
};

static int expire(Maintenance *maintenance, GError **error)
{
    if (!store_clamp_leases(maintenance->store, maintenance->settings.lease_ms, error))
        return -1;
    if (!store_expire_leases(maintenance->store, maintenance->settings.silence_ms, error))
        return -1;
    if (!store_fail_overdue_tasks(maintenance->store, error))
        return -1;
    return 0;
}

static int delete_old(Maintenance *maintenance, GError **error)
{
    gint64 age_ms = maintenance->settings.retention_ms;
    if (age_ms == 0)
        return 0;
    const int tasks = store_delete_old_tasks(maintenance->store, age_ms, DELETIONS_PER_PASS, error);
    if (tasks != 0)
        return tasks;
    return store_delete_old_suite_runs(maintenance->store, age_ms, DELETIONS_PER_PASS, error);
}

static int delete_old_screenshots(Maintenance *maintenance, GError **error)
{
    gint64 age_ms = maintenance->settings.screenshot_retention_ms;
    if (age_ms == 0)
        return 0;
    return store_delete_old_screenshots(maintenance->store, age_ms, DELETIONS_PER_PASS, error);
}

static int delete_used_flows(Maintenance *maintenance, GError **error)
{
    return store_delete_used_flows(maintenance->store, error) ? 0 : -1;
}

static int index_new(Maintenance *maintenance, GError **error)
{
    return store_index_decisions(maintenance->store, error);
}

static int check_certificate(Maintenance *maintenance, GError **error G_GNUC_UNUSED)
{
    gint64 expiry = maintenance->settings.certificate_expiry;
    if (expiry == 0 || expiry > g_get_real_time())
        return 0;
    if (g_get_monotonic_time() < maintenance->next_certificate_warning)
        return 0;
    maintenance->next_certificate_warning = g_get_monotonic_time() + G_TIME_SPAN_HOUR;
    g_autoptr(Arena) arena = arena_new();
    g_warning("the certificate in --tls-cert expired at %s, so clients refuse to connect; renew "
              "it, and restart the service",
              timestamp_format(arena, expiry));
    return 0;
}

static const Job jobs[] = {
    {"expire leases", NULL, expire},
    {"delete old tasks", NULL, delete_old},
    {"delete old screenshots", NULL, delete_old_screenshots},
    {"delete used flows", NULL, delete_used_flows},
    {"check the certificate", NULL, check_certificate},
    {"index decisions", STORE_TOPIC_DECISIONS, index_new},
};

static void *work(void *context)
{
    const Worker *worker = context;
    Maintenance *maintenance = worker->maintenance;
    const Deadline stop = stop_when_set(&maintenance->stopping);
    const gint64 poll_ms = MIN(maintenance->settings.lease_ms / 6, LONGEST_POLL_MS);
    const char *topic = worker->job->topic;
    g_autoptr(SqlListener) listener =
        sql_listener_new(maintenance->store->notifier, topic ? topic : "");
    for (int done = 0; !maintenance->stopping;) {
        g_autoptr(GError) error = NULL;
        bool was_failing = done < 0;
        done = worker->job->work(maintenance, &error);
        if (done < 0 && !was_failing)
            g_warning("cannot %s: %s", worker->job->name, error->message);
        if (done <= 0 && sql_listener_wait(listener, deadline_within(stop, poll_ms)))
            deadline_sleep(stop, GATHER_MS, NULL);
        else if (done > 0 && store_is_overloaded(maintenance->store))
            deadline_sleep(stop, YIELD_MS, NULL);
    }
    return NULL;
}

Maintenance *maintenance_start(Store *store, MaintenanceSettings settings)
{
    Maintenance *maintenance = g_new0(Maintenance, 1);
    maintenance->store = store;
    maintenance->settings = settings;
    maintenance->workers = g_new(Worker, G_N_ELEMENTS(jobs));
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        Worker *worker = &maintenance->workers[i];
        *worker = (Worker){maintenance, &jobs[i], NULL};
        worker->thread = g_thread_new("maintenance", work, worker);
    }
    return maintenance;
}

void maintenance_stop(Maintenance *maintenance)
{
    maintenance->stopping = true;
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        g_thread_join(maintenance->workers[i].thread);
    g_free(maintenance->workers);
    g_free(maintenance);
}
