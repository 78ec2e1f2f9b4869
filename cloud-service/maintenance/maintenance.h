/* The background jobs: expiring leases, retention, indexing for search, and watching the
 * certificate. Every replica runs all of them, and none blocks another. */
#pragma once

#include "store/store.h"

typedef struct {
    gint64 lease_ms;
    gint64 silence_ms;
    gint64 retention_ms;            /* 0 keeps everything */
    gint64 screenshot_retention_ms; /* 0 keeps them as long as their task */
    gint64 certificate_expiry;      /* microseconds since 1970; 0 without TLS */
} MaintenanceSettings;

typedef struct Maintenance Maintenance;

Maintenance *maintenance_start(Store *store, MaintenanceSettings settings);
void maintenance_stop(Maintenance *maintenance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Maintenance, maintenance_stop)
