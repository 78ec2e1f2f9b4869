/* Who a store call is for. Every call that reads or changes tasks or hosts for a caller takes a
 * Viewer, and the store applies it, so that a handler cannot forget to. The rules are all in this
 * module. A Viewer that is all zeros sees nothing. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *name;    /* of the caller's token, which is also a host's name */
    bool sees_all_hosts; /* otherwise it sees only the tasks of the host `name` */
} Viewer;

#define VIEWER_HOST(host_name) ((Viewer){.name = (host_name)})

/* The service itself: its background jobs, and its command line. */
#define VIEWER_SERVICE ((Viewer){.name = "", .sees_all_hosts = true})

/* Each of these checks fails with PERMISSION_DENIED. */

/* For a task whose owner is known. */
bool viewer_check_owner(Viewer viewer, const char *task_id, const char *owner, GError **error);

/* For a task by its id. It passes if there is no such task. */
bool viewer_check_task(Viewer viewer, Store *store, const char *task_id, GError **error);

/* For a call that concerns every host. */
bool viewer_check_sees_all(Viewer viewer, GError **error);

/* For taking work from the queue. */
bool viewer_check_can_claim(Viewer viewer, GError **error);

/* For a query over many tasks: the host to restrict it to, or NULL for no restriction. */
const char *viewer_host_filter(Viewer viewer);
