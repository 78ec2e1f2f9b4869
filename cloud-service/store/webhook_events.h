/* The events that the webhook has yet to accept. Triggers log them, in the transaction of each
 * change: see the migration called webhook. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *id; /* NULL if there is no event */
    const char *type;
    const char *data;  /* a JSON object */
    gint64 created_at; /* in microseconds since 1970 */
    gint64 attempts;   /* this one included */
} WebhookEvent;

/* Makes the database log events for the next `keep_ms`, and deletes those that are older than that.
 * Returns how many it deleted, or -1. */
int store_want_webhook_events(Store *store, gint64 keep_ms, GError **error);

/* Takes the event that has been due longest. No other process gets it for `lease_ms`. */
bool store_take_webhook_event(WebhookEvent *event, Store *store, Arena *arena, gint64 lease_ms,
                              GError **error);

bool store_postpone_webhook_event(Store *store, const char *id, gint64 delay_ms, GError **error);
bool store_delete_webhook_event(Store *store, const char *id, GError **error);
