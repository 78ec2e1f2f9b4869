/* Totals over time, of the viewer's project. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/insight_service.pb-c.h"

/* Fails with INVALID_ARGUMENT, naming the field. */
Pb__GetOverviewResponse *store_get_overview(Store *store, Viewer viewer, Arena *arena,
                                            const Pb__GetOverviewRequest *request, GError **error);
