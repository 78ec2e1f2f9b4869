#include "store/waiting.h"

#include "message/message.h"
#include "store/hosts.h"
#include "store/queue.h"
#include "store/spend.h"
#include "store/table.h"

/* Of one project. */
typedef struct {
    const char *project;
    bool is_paused;
    Pb__DailyBudget *budget; /* NULL if there is none */
    const GPtrArray *hosts;  /* those that are online */
    GPtrArray *devices;      /* theirs */
} Fleet;

static bool read_fleet(Fleet *fleet, Store *store, Arena *arena, const char *project,
                       GError **error)
{
    fleet->project = project;
    if (!store_read_queue_paused(&fleet->is_paused, store, error))
        return false;
    if (!store_read_budget(&fleet->budget, store, arena, project, error))
        return false;
    fleet->hosts = store_online_hosts(store, VIEWER_PROJECT(project), arena, error);
    if (!fleet->hosts)
        return false;
    fleet->devices = arena_list(arena);
    for (guint i = 0; i < fleet->hosts->len; i++) {
        const Pb__Host *host = fleet->hosts->pdata[i];
        for (size_t j = 0; j < host->n_devices; j++)
            g_ptr_array_add(fleet->devices, host->devices[j]);
    }
    return true;
}

static bool has_label(const Pb__Device *device, const char *label)
{
    for (size_t i = 0; i < device->n_labels; i++) {
        if (g_str_equal(device->labels[i], label))
            return true;
    }
    return false;
}

/* A device that has never been healthy has no platform yet, and may turn out to suit. */
static bool may_suit(const Pb__Device *device, const Pb__Task *task)
{
    if (task->platform && device->platform && task->platform != device->platform)
        return false;
    for (size_t i = 0; i < task->n_labels; i++) {
        if (!has_label(device, task->labels[i]))
            return false;
    }
    return true;
}

static bool any_has_label(const Fleet *fleet, const char *label)
{
    for (guint i = 0; i < fleet->devices->len; i++) {
        if (has_label(fleet->devices->pdata[i], label))
            return true;
    }
    return false;
}

static const char *explain_no_match(Arena *arena, const Fleet *fleet, const Pb__Task *task)
{
    for (size_t i = 0; i < task->n_labels; i++) {
        if (!any_has_label(fleet, task->labels[i]))
            return arena_printf(arena, "no device has the label %s", task->labels[i]);
    }
    if (!task->platform)
        return "no one device has all of its labels";
    return arena_printf(arena, "no device has the platform %s%s",
                        message_enum_name(arena, &pb__platform__descriptor, task->platform),
                        task->n_labels > 0 ? " and all of its labels" : "");
}

static const char *explain_by_devices(Arena *arena, const Fleet *fleet, const Pb__Task *task)
{
    guint busy = 0, unhealthy = 0, too_old = 0;
    for (guint i = 0; i < fleet->devices->len; i++) {
        const Pb__Device *device = fleet->devices->pdata[i];
        if (!may_suit(device, task))
            continue;
        if (task->options && !device->applies_options)
            too_old++;
        else if (!device->healthy)
            unhealthy++;
        else if (device->task_id)
            busy++;
        else
            return "a device that suits it is idle, and takes the oldest task next";
    }
    if (busy > 0 && unhealthy > 0)
        return "the devices that suit it are busy or unhealthy";
    if (busy > 0)
        return "the devices that suit it are busy";
    if (unhealthy > 0)
        return "the devices that suit it are unhealthy";
    if (too_old > 0)
        return "the hosts of the devices that suit it are too old for its checks, limits or flow";
    return explain_no_match(arena, fleet, task);
}

/* The set of the ids of those of the tasks that an import holds. */
static GHashTable *read_held(Store *store, Arena *arena, const GPtrArray *queued, GError **error)
{
    const char **ids = ARENA_NEW(arena, const char *, queued->len);
    for (guint i = 0; i < queued->len; i++)
        ids[i] = ((const Pb__Task *)queued->pdata[i])->task_id;
    const char *query = arena_printf(
        arena,
        "SELECT task_id FROM task WHERE task_id IN (SELECT value FROM %s)"
        " AND claim_id IS NOT NULL AND lease_until IS NULL",
        store->is_postgresql ? "jsonb_array_elements_text($1::jsonb)" : "json_each($1)");
    const SqlRows *rows = sql_pool_query(store->pool, arena, query,
                                         SQL_PARAMS(table_list(arena, ids, queued->len)), error);
    if (!rows)
        return NULL;
    GHashTable *held = arena_text_table(arena);
    for (size_t i = 0; i < rows->count; i++)
        g_hash_table_add(held, (char *)rows->cells[i].bytes);
    return held;
}

static const char *explain(Arena *arena, const Fleet *fleet, GHashTable *held, const Pb__Task *task)
{
    if (g_hash_table_contains(held, task->task_id))
        return "it was imported, and is held until it is imported with --requeue";
    if (fleet->is_paused)
        return "the queue is paused";
    if (task->device)
        return arena_printf(arena, "the device %s has claimed it", task->device);
    if (fleet->budget && fleet->budget->spent)
        return "the project's daily budget is spent; it starts again at 00:00 UTC";
    if (fleet->hosts->len == 0)
        return "no host is online";
    return explain_by_devices(arena, fleet, task);
}

bool store_explain_waiting(Store *store, Viewer viewer, Arena *arena, Pb__Task *const *tasks,
                           size_t count, GError **error)
{
    GPtrArray *queued = arena_list(arena);
    for (size_t i = 0; i < count; i++) {
        if (tasks[i]->status == PB__TASK_STATUS__TASK_STATUS_QUEUED)
            g_ptr_array_add(queued, tasks[i]);
    }
    if (queued->len == 0)
        return true;
    if (!viewer_check_sees_all(viewer, error))
        return false;
    GHashTable *held = read_held(store, arena, queued, error);
    if (!held)
        return false;
    Fleet fleet = {0};
    for (guint i = 0; i < queued->len; i++) {
        Pb__Task *task = queued->pdata[i];
        bool is_read = fleet.project && g_str_equal(fleet.project, task->project);
        if (!is_read && !read_fleet(&fleet, store, arena, task->project, error))
            return false;
        task->waiting_reason = explain(arena, &fleet, held, task);
    }
    return true;
}
