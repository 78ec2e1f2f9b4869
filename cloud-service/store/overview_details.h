/* The parts of an overview that read steps, and so cover only the latest tasks. Private to this
 * folder. */
#pragma once

#include "store/store.h"
#include "whytap/v1/insight_service.pb-c.h"

/* A project's tasks that were created from `start` up to but not including `end`. */
typedef struct {
    const char *project;
    gint64 start, end; /* in microseconds */
} OverviewScope;

/* A condition on `task`, for a query whose first parameters are start, end and project. */
#define OVERVIEW_IN_SCOPE \
    "project = $3 AND created_at >= $1 AND created_at < $2 AND status <> 'deleted'"

/* Sets `pages`, `models` and `details_since`. */
bool overview_add_details(Pb__GetOverviewResponse *response, Store *store, Arena *arena,
                          OverviewScope scope, GError **error);
