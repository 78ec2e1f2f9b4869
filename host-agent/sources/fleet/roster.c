#include "fleet/roster.h"

#include "base/monitor.h"
#include "message/message.h"

enum { BEAT_MS = 5000, SHORTEST_BEAT_MS = 250 };

typedef struct {
    Arena *arena;
    Pb__Device *device;
} Entry;

struct Roster {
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

Roster *roster_new(const Pb__Host *host)
{
    Roster *roster = g_new0(Roster, 1);
    roster->host = *host;
    roster->entries = g_array_new(FALSE, TRUE, sizeof(Entry));
    g_array_set_clear_func(roster->entries, entry_clear);
    monitor_init(&roster->monitor);
    return roster;
}

void roster_free(Roster *roster)
{
    monitor_clear(&roster->monitor);
    g_array_unref(roster->entries);
    g_free(roster);
}

void roster_put(Roster *roster, const Pb__Device *device)
{
    MONITOR_HOLD(&roster->monitor);
    guint place = 0;
    while (place < roster->entries->len &&
           !g_str_equal(g_array_index(roster->entries, Entry, place).device->name, device->name))
        place++;
    g_array_set_size(roster->entries, MAX(roster->entries->len, place + 1));

    Entry *entry = &g_array_index(roster->entries, Entry, place);
    entry_clear(entry);
    entry->arena = arena_new();
    entry->device = message_copy(entry->arena, &device->base);
    roster->has_changed = true;
    monitor_notify(&roster->monitor);
}

static Pb__HeartbeatRequest *describe(Roster *roster, Arena *arena)
{
    GPtrArray *devices = arena_list(arena);
    Pb__HeartbeatRequest *request = message_new(arena, &pb__heartbeat_request__descriptor);
    request->host = message_copy(arena, &roster->host.base);
    MONITOR_HOLD(&roster->monitor);
    for (guint i = 0; i < roster->entries->len; i++)
        g_ptr_array_add(
            devices, message_copy(arena, &g_array_index(roster->entries, Entry, i).device->base));
    MESSAGE_SET_LIST(request->host, devices, devices);
    roster->has_changed = false;
    return request;
}

void roster_beat(Roster *roster, Cloud *cloud, Deadline stop)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) fault = NULL;
    bool is_up = CLOUD_CALL(cloud, arena, Heartbeat, heartbeat, describe(roster, arena),
                            deadline_within(stop, 2 * BEAT_MS), &fault);
    if (is_up && roster->link != LINK_UP)
        g_message("connected to the cloud");
    if (!is_up && roster->link != LINK_DOWN && deadline_check(stop, NULL))
        g_warning("%s; trying again until it works", fault->message);
    roster->link = is_up ? LINK_UP : LINK_DOWN;

    Deadline due = deadline_within(stop, is_up ? BEAT_MS : BEAT_MS / 5);
    deadline_sleep(stop, SHORTEST_BEAT_MS, NULL);
    MONITOR_HOLD(&roster->monitor);
    while (!roster->has_changed && monitor_wait(&roster->monitor, due))
        ;
}
