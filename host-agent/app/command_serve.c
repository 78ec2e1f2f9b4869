#include "app/commands.h"
#include "app/journal_upkeep.h"
#include "app/wiring.h"
#include "base/log.h"
#include "base/stop.h"
#include "fleet/worker.h"
#include "message/message.h"
#include "whytap_version.h"

enum { PRUNE_EVERY_MS = 3600 * 1000 };

static Heartbeat *make_heartbeat(Arena *arena, const AgentSettings *settings)
{
    Pb__Host *host = message_new(arena, &pb__host__descriptor);
    host->version = WHYTAP_BUILD;
    host->transport = settings_is_direct(settings) ? PB__TRANSPORT__TRANSPORT_DIRECT
                                                   : PB__TRANSPORT__TRANSPORT_CLOUD;
    return arena_adopt(arena, heartbeat_new(host), (GDestroyNotify)heartbeat_free);
}

static bool is_idle(void *group)
{
    return ((WorkerGroup *)group)->running == 0;
}

/* Gives the running tasks time to finish. The heartbeat goes on, so the host is not shown offline.
 */
static void drain(WorkerGroup *group, Cloud *cloud, gint64 seconds)
{
    g_message("stopping; running tasks have %" G_GINT64_FORMAT " seconds to finish", seconds);
    Deadline until = deadline_within((Deadline){G_MAXINT64, is_idle, group}, seconds * 1000);
    while (deadline_check(until, NULL))
        heartbeat_send_and_wait(group->heartbeat, cloud, until);
}

/* Returns once every worker has stopped. */
static void serve(const AgentSettings *settings, const DeviceContext *shared, Heartbeat *heartbeat,
                  const GPtrArray *slots)
{
    atomic_bool is_drained = false;
    WorkerGroup group = {
        .heartbeat = heartbeat,
        .end_tasks = settings->drain_seconds ? stop_when_set(&is_drained) : shared->resources.stop,
    };
    g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_join);
    for (guint i = 0; i < slots->len; i++)
        g_ptr_array_add(workers, worker_start(slots->pdata[i], &group));

    Deadline next_prune = {0};
    while (deadline_check(shared->resources.stop, NULL)) {
        heartbeat_send_and_wait(heartbeat, shared->cloud, shared->resources.stop);
        if (deadline_left_ms(next_prune) == 0) {
            journal_upkeep_prune(&shared->resources.recorder, settings);
            next_prune = deadline_within(DEADLINE_NEVER, PRUNE_EVERY_MS);
        }
    }
    if (settings->drain_seconds)
        drain(&group, shared->cloud, settings->drain_seconds);
    is_drained = true;
    g_message("stopping, once each task has finished its step");
}

static GPtrArray *make_slots(DeviceContext *shared, Arena *arena, const AgentSettings *settings,
                             GError **error)
{
    if (!wiring_context(shared, arena, settings, error))
        return NULL;
    /* Other commands can do without a cloud, so its absence is checked here. */
    if (!wiring_cloud(arena, settings, error))
        return NULL;
    if (!wiring_add_model(shared, arena, settings, error))
        return NULL;
    if (!wiring_add_skills(shared, arena, settings, error))
        return NULL;
    const GPtrArray *devices = wiring_device_list(arena, settings, shared, error);
    if (!devices || !wiring_add_recorder(shared, arena, settings, error))
        return NULL;
    return wiring_slots(arena, settings, shared, devices, error);
}

ExitCode command_serve(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                       GError **error)
{
    const AgentSettings *settings = values;
    log_start_service(g_str_equal(settings->log_format, "json"));
    DeviceContext shared;
    const GPtrArray *slots = make_slots(&shared, arena, settings, error);
    if (!slots)
        return cli_exit_code(*error);

    serve(settings, &shared, make_heartbeat(arena, settings), slots);
    journal_upkeep_deliver(&shared.resources.recorder);
    return EXIT_DONE;
}
