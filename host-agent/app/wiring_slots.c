/* The several devices of `serve` and `suite`. */
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/fault.h"

GPtrArray *wiring_device_list(Arena *arena, const AgentSettings *settings,
                              const DeviceContext *context, GError **error)
{
    DeviceConfig *from_flags = ARENA_NEW(arena, DeviceConfig, 1);
    *from_flags = (DeviceConfig){
        .name = "device-1",
        .appium = context->resources.device_settings.url,
        .capabilities = context->resources.device_settings.capabilities,
        .app = context->defaults.app,
        .labels = flag_names(arena, "--labels", settings->labels, error),
    };
    if (!from_flags->labels)
        return NULL;
    if (settings->devices) {
        GPtrArray *devices = device_list_read(arena, settings->devices, from_flags, error);
        g_prefix_error(error, "--devices: ");
        return devices;
    }
    if (!from_flags->capabilities)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "this needs --capabilities for one device, or --devices for several");
    GPtrArray *devices = arena_list(arena);
    g_ptr_array_add(devices, from_flags);
    return devices;
}

/* Threads can share a model client, a host's own skills and the uplink, but not a connection. */
static bool open_own_connections(DeviceContext *context, Arena *arena,
                                 const AgentSettings *settings, GError **error)
{
    context->resources.recorder.journal = wiring_journal(arena, settings, error);
    if (!context->resources.recorder.journal)
        return false;
    if (!context->cloud)
        return true;

    context->cloud = wiring_cloud(arena, settings, error);
    if (!context->cloud)
        return false;
    const Planner *planner = context->model.planner;
    if (planner && planner->cloud && !wiring_add_model(context, arena, settings, error))
        return false;
    const SkillClient *skills = context->skills.source.client;
    if (skills && skills->cloud)
        return wiring_add_skills(context, arena, settings, error);
    return true;
}

GPtrArray *wiring_slots(Arena *arena, const AgentSettings *settings, const DeviceContext *shared,
                        const GPtrArray *devices, GError **error)
{
    GPtrArray *slots = arena_list(arena);
    for (guint i = 0; i < devices->len; i++) {
        const DeviceConfig *device = devices->pdata[i];
        if (device->app && !scope_allows(shared->defaults.scope, device->app))
            return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                              "the app of %s is not among the apps and sites of --allow",
                              device->name);
        DeviceSlot *slot = ARENA_NEW(arena, DeviceSlot, 1);
        *slot = (DeviceSlot){device, *shared};
        slot->context.resources.device_settings.url = device->appium;
        slot->context.resources.device_settings.capabilities = device->capabilities;
        if (!open_own_connections(&slot->context, arena, settings, error))
            return NULL;
        g_ptr_array_add(slots, slot);
    }
    return wiring_add_approvers(slots, arena, settings, error) ? slots : NULL;
}
