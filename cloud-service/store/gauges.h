/* The counts that the metrics read from the database. */
#pragma once

#include "store/store.h"

typedef struct {
    gint64 hosts_online;
    gint64 tasks_queued;
    gint64 tasks_running;
    gint64 search_backlog;
} StoreGauges;

bool store_read_gauges(StoreGauges *gauges, Store *store, GError **error);
