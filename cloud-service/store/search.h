/* Finding the decisions of the viewer's project by their words. A decision is found once it has
 * been indexed. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/task_service.pb-c.h"

Pb__SearchDecisionsResponse *store_search_decisions(Store *store, Viewer viewer, Arena *arena,
                                                    const Pb__SearchDecisionsRequest *request,
                                                    GError **error);
