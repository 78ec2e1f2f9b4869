/* The hosts that serve devices. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/task_service.pb-c.h"

/* Replaces what is known of the viewer's own host. */
bool store_put_host(Store *store, Viewer viewer, const Pb__Host *host, GError **error);

Pb__ListHostsResponse *store_list_hosts(Store *store, Viewer viewer, Arena *arena,
                                        const Pb__ListHostsRequest *request, GError **error);

/* Every Pb__Host that is online. */
GPtrArray *store_online_hosts(Store *store, Viewer viewer, Arena *arena, GError **error);

/* Fails with NOT_FOUND, and with FAILED_PRECONDITION if the host is online. */
bool store_remove_host(Store *store, Viewer viewer, const char *name, GError **error);
