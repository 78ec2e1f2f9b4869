/* The parts that `serve` and `suite` need for several devices. */
#include "app/parts.h"
#include "base/fault.h"

GPtrArray *parts_names(Arena *arena, const char *flag, const char *list, GError **error)
{
    char **words =
        arena_adopt(arena, g_strsplit(list ? list : "", ",", -1), (GDestroyNotify)g_strfreev);
    GPtrArray *names = arena_list(arena);
    for (char **word = words; *word; word++)
        g_ptr_array_add(names, g_strstrip(*word));
    if (event_check_labels((const char **)names->pdata, names->len, error))
        return names;
    g_prefix_error(error, "%s ", flag);
    return NULL;
}

GPtrArray *parts_rack(Arena *arena, const AgentSettings *settings, const Task *task, GError **error)
{
    RackDevice *only = ARENA_NEW(arena, RackDevice, 1);
    *only = (RackDevice){"device-1", task->device.url, task->device.capabilities, task->app,
                         parts_names(arena, "--labels", settings->labels, error)};
    if (!only->labels)
        return NULL;
    if (settings->devices) {
        GPtrArray *devices = rack_read(arena, settings->devices, only, error);
        g_prefix_error(error, "--devices: ");
        return devices;
    }
    if (!only->capabilities)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "this needs --capabilities for one device, or --devices for several");
    GPtrArray *devices = arena_list(arena);
    g_ptr_array_add(devices, only);
    return devices;
}

/* A model client, a host's own skills and the uplink may be shared. A connection may not. */
static bool equip(Bench *bench, Arena *arena, const AgentSettings *settings, GError **error)
{
    const RackDevice *device = bench->device;
    Station *station = &bench->station;
    Task *task = &station->task;
    task->device.url = device->appium;
    task->device.capabilities = device->capabilities;
    if (device->app && !scope_allows(task->scope, device->app))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the app of %s is not among the apps and sites of --allow", device->name);
    bool plans_in_cloud = task->planner && task->planner->cloud;
    bool has_skills_in_cloud = task->skills.skill_client && task->skills.skill_client->cloud;
    return (station->recorder.journal = parts_journal(arena, settings, error)) &&
           (!station->cloud || (station->cloud = parts_cloud(arena, settings, error))) &&
           (!plans_in_cloud || (task->planner = parts_planner(arena, settings, error))) &&
           (!has_skills_in_cloud || parts_skills(&task->skills, arena, settings, error));
}

GPtrArray *parts_benches(Arena *arena, const AgentSettings *settings, const Station *shared,
                         const GPtrArray *devices, GError **error)
{
    GPtrArray *benches = arena_list(arena);
    for (guint i = 0; i < devices->len; i++) {
        Bench *bench = ARENA_NEW(arena, Bench, 1);
        *bench = (Bench){devices->pdata[i], *shared};
        if (!equip(bench, arena, settings, error))
            return NULL;
        g_ptr_array_add(benches, bench);
    }
    return benches;
}
