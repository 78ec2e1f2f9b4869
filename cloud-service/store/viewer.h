/* Who a store call is for. Every call that reads or changes tasks or hosts for a caller takes a
 * Viewer, and the store applies it, so that a handler cannot forget to. The rules are all in this
 * module. A Viewer that is all zeros sees nothing. */
#pragma once

#include "event/project.h"
#include "store/store.h"

typedef struct {
    const char *name;       /* of the caller's token, which is also a host's name */
    const char *project;    /* what it sees, and where what it makes belongs */
    bool sees_all_hosts;    /* otherwise it sees only the tasks of the host `name` */
    bool sees_all_projects; /* but it searches, claims and makes things only in `project` */
    bool cancels_only_own;  /* the tasks that were submitted under `name` */
} Viewer;

#define VIEWER_HOST(host_name) ((Viewer){.name = (host_name), .project = DEFAULT_PROJECT})

/* The service itself: its background jobs, and its command line. */
#define VIEWER_SERVICE                    \
    ((Viewer){.name = "",                 \
              .project = DEFAULT_PROJECT, \
              .sees_all_hosts = true,     \
              .sees_all_projects = true})

/* The same, within one project. */
#define VIEWER_PROJECT(project_name) \
    ((Viewer){.name = "", .project = (project_name), .sees_all_hosts = true})

/* Each of these checks fails with PERMISSION_DENIED, except that another project's task is
 * NOT_FOUND, exactly as if it had never been. */

/* For a task whose project is known. */
bool viewer_check_project(Viewer viewer, const char *task_id, const char *project, GError **error);

/* For a task whose project and owner are known. */
bool viewer_check_owner(Viewer viewer, const char *task_id, const char *project, const char *owner,
                        GError **error);

/* For a task by its id. It passes if there is no such task, so a statement that changes the task
 * must also have VIEWER_IN_PROJECT. */
bool viewer_check_task(Viewer viewer, Store *store, const char *task_id, GError **error);

/* For a call that concerns every project. */
bool viewer_check_sees_all_projects(Viewer viewer, GError **error);

/* For a call that concerns every host. */
bool viewer_check_sees_all(Viewer viewer, GError **error);

/* For taking work from the queue. */
bool viewer_check_can_claim(Viewer viewer, GError **error);

/* For a query over many tasks: the host to restrict it to, or NULL for no restriction. */
const char *viewer_host_filter(Viewer viewer);

/* Likewise, the project. */
const char *viewer_project_filter(Viewer viewer);

/* A condition on the column `project`, where `value` is a parameter with viewer_project_filter. No
 * index serves it, so it is for rows that are found by something else. */
#define VIEWER_IN_PROJECT(value) "project = coalesce(" value ", project)"
