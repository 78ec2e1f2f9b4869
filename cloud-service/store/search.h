/* Finding decisions by their words. A decision is found once it has been indexed. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/task_service.pb-c.h"

/* Indexes some of the oldest decisions that wait for it. Any number of processes may do so at once.
 * Returns how many, or -1 on a fault. */
int store_index_decisions(Store *store, GError **error);

Pb__SearchDecisionsResponse *store_search_decisions(Store *store, Viewer viewer, Arena *arena,
                                                    const Pb__SearchDecisionsRequest *request,
                                                    GError **error);
