#include "suite/fleet_devices.h"

#include "base/fault.h"
#include "flow/page.h"
#include "message/message.h"

static const Platforms every_platform = 1 << SCREEN_ANDROID | 1 << SCREEN_IOS | 1 << SCREEN_WEB;

static void add_devices(GPtrArray *devices, Arena *arena, const Pb__Host *host)
{
    for (size_t i = 0; i < host->n_devices; i++) {
        FleetDevice *device = ARENA_NEW(arena, FleetDevice, 1);
        *device = (FleetDevice){host->devices[i], host->online && host->devices[i]->healthy};
        if (device->device->applies_options)
            g_ptr_array_add(devices, device);
    }
}

GPtrArray *fleet_devices_list(const Submitter *submitter, Arena *arena, GError **error)
{
    GPtrArray *devices = arena_list(arena);
    Pb__ListHostsRequest *request = message_new(arena, &pb__list_hosts_request__descriptor);
    do {
        const Pb__ListHostsResponse *page =
            submitter_call(submitter, arena, "TaskService/ListHosts", &request->base,
                           &pb__list_hosts_response__descriptor, error);
        if (!page)
            return NULL;
        for (size_t i = 0; i < page->n_hosts; i++)
            add_devices(devices, arena, page->hosts[i]);
        request->page_token = page->next_page_token;
    } while (*request->page_token);
    return devices;
}

/* The first of `platforms` that the device has. One that has never been healthy may have any. */
static Pb__Platform find_platform(const Pb__Device *device, Platforms platforms)
{
    for (ScreenKind kind = SCREEN_ANDROID; kind <= SCREEN_WEB; kind++) {
        const Pb__Platform platform = page_platform(&(Screen){.kind = kind});
        if ((platforms & 1 << kind) && (!device->platform || device->platform == platform))
            return platform;
    }
    return PB__PLATFORM__PLATFORM_UNSPECIFIED;
}

static bool has_labels(const Pb__Device *device, const GPtrArray *labels)
{
    g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < device->n_labels; i++)
        g_hash_table_add(own, (char *)device->labels[i]);
    for (guint i = 0; i < labels->len; i++) {
        if (!g_hash_table_contains(own, labels->pdata[i]))
            return false;
    }
    return true;
}

static const char *describe_needs(Arena *arena, Platforms platforms, const GPtrArray *labels)
{
    GString *text = arena_string(arena);
    for (ScreenKind kind = SCREEN_ANDROID; kind <= SCREEN_WEB; kind++) {
        if (platforms & 1 << kind)
            g_string_append_printf(text, "%s%s", text->len ? " or " : "", flow_platform_name(kind));
    }
    for (guint i = 0; i < labels->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : ", with the labels ",
                               (char *)labels->pdata[i]);
    return text->str;
}

GPtrArray *fleet_devices_choose(Arena *arena, const GPtrArray *devices, const SuiteCase *test,
                                const FleetOptions *options, GError **error)
{
    const Platforms platforms = fleet_case_platforms(test, options);
    if (!platforms)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "line %d: no one platform suits this case's app and all its steps; see "
                          "--platform",
                          test->line);
    const GPtrArray *labels = fleet_case_labels(arena, test, options);
    GPtrArray *suited = arena_list(arena), *ready = arena_list(arena);
    for (guint i = 0; i < devices->len; i++) {
        FleetDevice *device = devices->pdata[i];
        if (!find_platform(device->device, platforms) || !has_labels(device->device, labels))
            continue;
        g_ptr_array_add(suited, device);
        if (device->is_ready)
            g_ptr_array_add(ready, device);
    }
    if (suited->len == 0)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "line %d: no device of the fleet suits this case, which needs %s; start "
                          "`host-agent serve` for one, or see --platform and --labels",
                          test->line, describe_needs(arena, platforms, labels));
    return ready->len > 0 ? ready : suited;
}

Pb__Platform fleet_devices_platform(const FleetDevice *device, const SuiteCase *test,
                                    const FleetOptions *options)
{
    const Platforms platforms = fleet_case_platforms(test, options);
    if (platforms == every_platform)
        return PB__PLATFORM__PLATFORM_UNSPECIFIED;
    return find_platform(device->device, platforms);
}
