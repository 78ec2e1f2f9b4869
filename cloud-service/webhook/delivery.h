/* One request to the webhook, signed as the Standard Webhooks specification says. */
#pragma once

#include "http/http.h"
#include "store/webhook_events.h"
#include "webhook/settings.h"

/* The value of the header webhook-signature. */
const char *delivery_sign(Arena *arena, const char *secret, const char *id, gint64 seconds,
                          const char *body);

/* Fails unless the answer is 2xx. The error never quotes the URL. */
bool delivery_send(HttpClient *client, const WebhookSettings *settings, const WebhookEvent *event,
                   Deadline deadline, GError **error);
