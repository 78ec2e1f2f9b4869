/* A thread that posts the stored events to the webhook, each until it is accepted or a day old. Any
 * number of replicas may run one, and no host ever waits for it. */
#pragma once

#include "store/store.h"
#include "webhook/settings.h"

typedef struct Webhook Webhook;

/* Borrows both. The settings have a URL. Events are logged from the moment that this returns. */
Webhook *webhook_start(Store *store, const WebhookSettings *settings, GError **error);

/* What is not sent yet stays stored, for the next start or another replica. */
void webhook_stop(Webhook *webhook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Webhook, webhook_stop)
