#include "store/viewer.h"

#include "base/fault.h"
#include "event/reason.h"

/* No name of a host or a project has a space, and an unowned task's host is empty. */
#define NO_NAME " "

bool viewer_check_project(Viewer viewer, const char *task_id, const char *project, GError **error)
{
    const char *own = viewer_project_filter(viewer);
    if (!own || g_str_equal(own, project))
        return true;
    return FAULT_BECAUSE(error, FAULT_NOT_FOUND, REASON_TASK_UNKNOWN, "there is no task %s",
                         task_id);
}

bool viewer_check_owner(Viewer viewer, const char *task_id, const char *project, const char *owner,
                        GError **error)
{
    if (!viewer_check_project(viewer, task_id, project, error))
        return false;
    const char *host = viewer_host_filter(viewer);
    if (!host || g_str_equal(host, owner))
        return true;
    return FAULT_BECAUSE(error, FAULT_PERMISSION_DENIED, REASON_TASK_NOT_OWNED,
                         "task %s is not this host's; a reader's token can read it", task_id);
}

bool viewer_check_task(Viewer viewer, Store *store, const char *task_id, GError **error)
{
    if (viewer.sees_all_projects && viewer.sees_all_hosts)
        return true;
    g_autoptr(Arena) arena = arena_new();
    const SqlRows *rows = sql_pool_query(
        store->pool, arena, "SELECT project, host, status = 'deleted' FROM task WHERE task_id = $1",
        SQL_PARAMS(sql_text(task_id)), error);
    if (!rows)
        return false;
    if (rows->count == 0)
        return true;
    const char *project = rows->cells[0].bytes;
    bool is_deleted = rows->cells[2].integer;
    if (is_deleted)
        return viewer_check_project(viewer, task_id, project, error);
    return viewer_check_owner(viewer, task_id, project, rows->cells[1].bytes, error);
}

bool viewer_check_sees_all_projects(Viewer viewer, GError **error)
{
    if (!viewer.sees_all_projects)
        return FAULT(error, FAULT_PERMISSION_DENIED, "a token may use only its own project");
    return true;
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
    return viewer.name && *viewer.name ? viewer.name : NO_NAME;
}

const char *viewer_project_filter(Viewer viewer)
{
    if (viewer.sees_all_projects)
        return NULL;
    return viewer.project ? viewer.project : NO_NAME;
}
