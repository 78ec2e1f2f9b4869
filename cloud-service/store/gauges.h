/* The counts that the metrics read from the database. */
#pragma once

#include "store/store.h"

typedef struct {
    gint64 hosts_online;
    gint64 tasks_queued;
    gint64 tasks_running;
    gint64 search_backlog;
    gint64 longest_wait;      /* of the queued tasks, in microseconds */
    gint64 next_token_expiry; /* in microseconds since 1970; 0 if no current token expires */
    bool is_queue_paused;
} StoreGauges;

bool store_read_gauges(StoreGauges *gauges, Store *store, GError **error);
