#include "app/commands.h"
#include "app/parts.h"
#include "base/fault.h"
#include "base/log.h"
#include "fleet/worker.h"
#include "message/message.h"

enum { PRUNE_EVERY_MS = 3600 * 1000 };

static GPtrArray *read_labels(Arena *arena, const char *list, GError **error)
{
    char **names =
        arena_adopt(arena, g_strsplit(list ? list : "", ",", -1), (GDestroyNotify)g_strfreev);
    GPtrArray *labels = arena_list(arena);
    for (char **name = names; *name; name++)
        g_ptr_array_add(labels, g_strstrip(*name));
    if (event_check_labels((const char **)labels->pdata, labels->len, error))
        return labels;
    g_prefix_error(error, "--labels ");
    return NULL;
}

static GPtrArray *read_rack(Arena *arena, const AgentSettings *settings, const Task *task,
                            GError **error)
{
    RackDevice *only = ARENA_NEW(arena, RackDevice, 1);
    *only = (RackDevice){"device-1", task->device.url, task->device.capabilities, task->app,
                         read_labels(arena, settings->labels, error)};
    if (!only->labels)
        return NULL;
    if (settings->devices) {
        GPtrArray *devices = rack_read(arena, settings->devices, only, error);
        g_prefix_error(error, "--devices: ");
        return devices;
    }
    if (!only->capabilities)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "serve needs --capabilities for one device, or --devices for several");
    GPtrArray *devices = arena_list(arena);
    g_ptr_array_add(devices, only);
    return devices;
}

/* `shared` has what all workers have in common. */
static WorkerParts *equip(Arena *arena, const AgentSettings *settings, const WorkerParts *shared,
                          const RackDevice *device, GError **error)
{
    WorkerParts *parts = ARENA_NEW(arena, WorkerParts, 1);
    *parts = *shared;
    parts->device = device;
    parts->task.device.url = device->appium;
    parts->task.device.capabilities = device->capabilities;
    if (device->app && !scope_allows(shared->task.scope, device->app))
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "the app of %s is not among the apps and sites of --allow", device->name);
    if (!(parts->cloud = parts_cloud(arena, settings, error)) ||
        !(parts->recorder.journal = parts_journal(arena, settings, error)))
        return NULL;
    /* A model client may be shared, and a connection to the cloud may not. */
    if (shared->task.planner->cloud &&
        !(parts->task.planner = parts_planner(arena, settings, error)))
        return NULL;
    /* The same goes for a host's own skills, and the cloud's. */
    if (parts_shares_decisions(settings) &&
        !parts_skills(&parts->task.skills, arena, settings, error))
        return NULL;
    return parts;
}

static Roster *make_roster(Arena *arena, const AgentSettings *settings)
{
    Pb__Host *host = message_new(arena, &pb__host__descriptor);
    host->version = WHYTAP_VERSION;
    host->transport = parts_is_direct(settings) ? PB__TRANSPORT__TRANSPORT_DIRECT
                                                : PB__TRANSPORT__TRANSPORT_CLOUD;
    return arena_adopt(arena, roster_new(host), (GDestroyNotify)roster_free);
}

static void serve(const AgentSettings *settings, const WorkerParts *shared,
                  const GPtrArray *equipped)
{
    g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_join);
    for (guint i = 0; i < equipped->len; i++)
        g_ptr_array_add(workers, worker_start(equipped->pdata[i]));

    for (Deadline prune = {0}; deadline_check(shared->stop, NULL);) {
        roster_beat(shared->roster, shared->cloud, shared->stop);
        if (deadline_left_ms(prune) == 0) {
            parts_prune(shared->recorder.journal, settings);
            prune = deadline_within(DEADLINE_NEVER, PRUNE_EVERY_MS);
        }
    }
    g_message("stopping, once each task has finished its step");
}

ExitCode command_serve(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                       GError **error)
{
    const AgentSettings *settings = values;
    log_start_service(g_str_equal(settings->log_format, "json"));
    WorkerParts shared = {.stop = parts_stop(arena), .roster = make_roster(arena, settings)};
    const GPtrArray *devices = NULL;
    if (!(shared.cloud = parts_cloud(arena, settings, error)) ||
        !parts_task(&shared.task, arena, settings, error) ||
        !(shared.task.planner = parts_planner(arena, settings, error)) ||
        !parts_skills(&shared.task.skills, arena, settings, error) ||
        !(devices = read_rack(arena, settings, &shared.task, error)) ||
        !parts_recorder(&shared.recorder, arena, settings, error) ||
        !(shared.recorder.uplink = parts_uplink(arena, settings, false, error)))
        return cli_exit_code(*error);

    GPtrArray *equipped = arena_list(arena);
    for (guint i = 0; i < devices->len; i++) {
        WorkerParts *parts = equip(arena, settings, &shared, devices->pdata[i], error);
        if (!parts)
            return cli_exit_code(*error);
        g_ptr_array_add(equipped, parts);
    }
    serve(settings, &shared, equipped);
    parts_deliver(shared.recorder.uplink, shared.recorder.journal);
    return EXIT_DONE;
}
