#include "store/viewer.h"

#include "base/fault.h"
#include "event/reason.h"

/* No host's name has a space, and an unowned task's host is empty. */
#define NO_HOST " "

bool viewer_check_owner(Viewer viewer, const char *task_id, const char *owner, GError **error)
{
    const char *host = viewer_host_filter(viewer);
    if (!host || g_str_equal(host, owner))
        return true;
    return FAULT_BECAUSE(error, FAULT_PERMISSION_DENIED, REASON_TASK_NOT_OWNED,
                         "task %s is not this host's; a reader's token can read it", task_id);
}

bool viewer_check_task(Viewer viewer, Store *store, const char *task_id, GError **error)
{
    if (viewer.sees_all_hosts)
        return true;
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_pool_query(
        store->pool, arena, "SELECT host FROM task WHERE task_id = $1 AND status <> 'deleted'",
        SQL_PARAMS(sql_text(task_id)), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return true;
    return viewer_check_owner(viewer, task_id, rows->cells[0].bytes, error);
}

bool viewer_check_sees_all(Viewer viewer, GError **error)
{
    if (!viewer.sees_all_hosts)
        return FAULT(error, FAULT_PERMISSION_DENIED, "a host may use only its own tasks");
    return true;
}

bool viewer_check_can_claim(Viewer viewer, GError **error)
{
    if (!viewer.name || !*viewer.name)
        return FAULT(error, FAULT_PERMISSION_DENIED, "only a host may claim a task");
    return true;
}

const char *viewer_host_filter(Viewer viewer)
{
    if (viewer.sees_all_hosts)
        return NULL;
    return viewer.name && *viewer.name ? viewer.name : NO_HOST;
}
