/* Totals over time. */
#pragma once

#include "store/store.h"
#include "whytap/v1/insight_service.pb-c.h"

/* Fails with INVALID_ARGUMENT, naming the field. */
Pb__GetOverviewResponse *store_get_overview(Store *store, Arena *arena,
                                            const Pb__GetOverviewRequest *request, GError **error);
