#include "webhook/webhook.h"

#include "base/stop.h"
#include "webhook/delivery.h"

enum {
    POLL_MS = 500,
    TIMEOUT_MS = 10 * 1000,
    LEASE_MS = 3 * TIMEOUT_MS,
    FIRST_DELAY_MS = 1000,
    LONGEST_DELAY_MS = 300 * 1000,
    KEEP_MS = 24 * 3600 * 1000,
    RENEW_EVERY_MS = 60 * 1000,
};

struct Webhook {
    Store *store;
    const WebhookSettings *settings;
    HttpClient *client;
    Deadline next_renewal;
    bool is_failing; /* and that has been logged */
    atomic_bool stopping;
    GThread *thread;
};

static bool renew(Webhook *webhook, GError **error)
{
    const int dropped = store_want_webhook_events(webhook->store, KEEP_MS, error);
    if (dropped < 0)
        return false;
    if (dropped > 0)
        g_warning("gave up on %d events that the webhook had not accepted in a day", dropped);
    webhook->next_renewal = deadline_within(DEADLINE_NEVER, RENEW_EVERY_MS);
    return true;
}

static gint64 delay_after(gint64 attempts)
{
    gint64 delay_ms = FIRST_DELAY_MS;
    for (gint64 i = 1; i < attempts && delay_ms < LONGEST_DELAY_MS; i++)
        delay_ms *= 2;
    return MIN(delay_ms, LONGEST_DELAY_MS);
}

/* `*is_sent` is false if no event is due. */
static bool send_next(bool *is_sent, Webhook *webhook, GError **error)
{
    if (deadline_left_ms(webhook->next_renewal) == 0 && !renew(webhook, error))
        return false;
    g_autoptr(Arena) arena = arena_new();
    WebhookEvent event;
    if (!store_take_webhook_event(&event, webhook->store, arena, LEASE_MS, error))
        return false;
    if (!event.id)
        return true;

    const Deadline deadline = deadline_within(stop_when_set(&webhook->stopping), TIMEOUT_MS);
    if (!delivery_send(webhook->client, webhook->settings, &event, deadline, error)) {
        /* If this fails too, the event is due when its lease ends. */
        store_postpone_webhook_event(webhook->store, event.id, delay_after(event.attempts), NULL);
        return false;
    }
    *is_sent = true;
    return store_delete_webhook_event(webhook->store, event.id, error);
}

static void *run(void *context)
{
    Webhook *webhook = context;
    while (!webhook->stopping) {
        g_autoptr(GError) error = NULL;
        bool is_sent = false;
        if (!send_next(&is_sent, webhook, &error) && !webhook->is_failing && !webhook->stopping) {
            g_warning("cannot post to the webhook, and will try again: %s", error->message);
            webhook->is_failing = true;
        }
        if (error || !is_sent)
            deadline_sleep(stop_when_set(&webhook->stopping), POLL_MS, NULL);
        else
            webhook->is_failing = false;
    }
    return NULL;
}

Webhook *webhook_start(Store *store, const WebhookSettings *settings, GError **error)
{
    g_autofree Webhook *webhook = g_new0(Webhook, 1);
    webhook->store = store;
    webhook->settings = settings;
    if (!renew(webhook, error))
        return NULL;
    webhook->client = http_client_new();
    webhook->thread = g_thread_new("webhook", run, webhook);
    return g_steal_pointer(&webhook);
}

void webhook_stop(Webhook *webhook)
{
    webhook->stopping = true;
    g_thread_join(webhook->thread);
    http_client_free(webhook->client);
    g_free(webhook);
}
