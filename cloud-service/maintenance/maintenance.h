/* The work that no call asks for: expiring leases, deleting old tasks, and indexing for search.
 * Every replica does all of it, and none gets in another's way. */
#pragma once

#include "store/store.h"

typedef struct {
    gint64 lease_ms;
    gint64 silence_ms;
    gint64 retention_ms;            /* 0 keeps everything */
    gint64 screenshot_retention_ms; /* 0 keeps them as long as their task */
} MaintenanceSettings;

typedef struct Maintenance Maintenance;

Maintenance *maintenance_start(Store *store, MaintenanceSettings settings);
void maintenance_stop(Maintenance *maintenance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Maintenance, maintenance_stop)
