#include "fleet/heartbeat.h"

#include "base/monitor.h"
#include "message/message.h"

enum { INTERVAL_MS = 5000, SHORTEST_INTERVAL_MS = 250 };

typedef struct {
    Arena *arena;
    Pb__Device *device;
} Entry;

struct Heartbeat {
    Pb__Host host;
    enum { LINK_UNTRIED, LINK_UP, LINK_DOWN } link;

    Monitor monitor; /* guards what follows */
    GArray *entries;
    bool has_changed;
};

static void entry_clear(void *entry)
{
    arena_free(((Entry *)entry)->arena);
}

Heartbeat *heartbeat_new(const Pb__Host *host)
{
    Heartbeat *heartbeat = g_new0(Heartbeat, 1);
    heartbeat->host = *host;
    heartbeat->entries = g_array_new(FALSE, TRUE, sizeof(Entry));
    g_array_set_clear_func(heartbeat->entries, entry_clear);
    monitor_init(&heartbeat->monitor);
    return heartbeat;
}

void heartbeat_free(Heartbeat *heartbeat)
{
    monitor_clear(&heartbeat->monitor);
    g_array_unref(heartbeat->entries);
    g_free(heartbeat);
}

void heartbeat_set_device(Heartbeat *heartbeat, const Pb__Device *device)
{
    MONITOR_HOLD(&heartbeat->monitor);
    guint place = 0;
    while (place < heartbeat->entries->len &&
           !g_str_equal(g_array_index(heartbeat->entries, Entry, place).device->name, device->name))
        place++;
    g_array_set_size(heartbeat->entries, MAX(heartbeat->entries->len, place + 1));

    Entry *entry = &g_array_index(heartbeat->entries, Entry, place);
    entry_clear(entry);
    entry->arena = arena_new();
    entry->device = message_copy(entry->arena, &device->base);
    heartbeat->has_changed = true;
    monitor_notify(&heartbeat->monitor);
}

static Pb__HeartbeatRequest *describe(Heartbeat *heartbeat, Arena *arena)
{
    GPtrArray *devices = arena_list(arena);
    Pb__HeartbeatRequest *request = message_new(arena, &pb__heartbeat_request__descriptor);
    request->host = message_copy(arena, &heartbeat->host.base);
    MONITOR_HOLD(&heartbeat->monitor);
    for (guint i = 0; i < heartbeat->entries->len; i++)
        g_ptr_array_add(
            devices,
            message_copy(arena, &g_array_index(heartbeat->entries, Entry, i).device->base));
    MESSAGE_SET_LIST(request->host, devices, devices);
    heartbeat->has_changed = false;
    return request;
}

void heartbeat_send_and_wait(Heartbeat *heartbeat, Cloud *cloud, Deadline stop)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    bool is_up = CLOUD_CALL(cloud, arena, Heartbeat, heartbeat, describe(heartbeat, arena),
                            deadline_within(stop, 2 * INTERVAL_MS), &error);
    if (is_up && heartbeat->link != LINK_UP)
        g_message("connected to the cloud");
    if (!is_up && heartbeat->link != LINK_DOWN && deadline_check(stop, NULL))
        g_warning("%s; trying again until it works", error->message);
    heartbeat->link = is_up ? LINK_UP : LINK_DOWN;

    Deadline due = deadline_within(stop, is_up ? INTERVAL_MS : INTERVAL_MS / 5);
    deadline_sleep(stop, SHORTEST_INTERVAL_MS, NULL);
    MONITOR_HOLD(&heartbeat->monitor);
    while (!heartbeat->has_changed && monitor_wait(&heartbeat->monitor, due))
        ;
}
