#include "webhook/delivery.h"

#include "base/fault.h"
#include "base/json_doc.h"
#include "message/timestamp.h"

#include <string.h>

enum { REPLY_LIMIT = 1 << 20, SHA256_BYTES = 32 };

const char *delivery_sign(Arena *arena, const char *secret, const char *id, gint64 seconds,
                          const char *body)
{
    g_autoptr(GBytes) key = webhook_settings_key(secret);
    g_autoptr(GHmac) hmac =
        g_hmac_new(G_CHECKSUM_SHA256, g_bytes_get_data(key, NULL), g_bytes_get_size(key));
    const char *signed_text = arena_printf(arena, "%s.%" G_GINT64_FORMAT ".%s", id, seconds, body);
    g_hmac_update(hmac, (const guchar *)signed_text, -1);
    guint8 digest[SHA256_BYTES];
    gsize size = sizeof digest;
    g_hmac_get_digest(hmac, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    return arena_printf(arena, "v1,%s", encoded);
}

static const char *make_body(Arena *arena, const WebhookEvent *event)
{
    json_t *data = json_doc_parse(arena, event->data, strlen(event->data), NULL);
    json_t *body = json_pack("{ss ss sO?}", "type", event->type, "timestamp",
                             timestamp_format(arena, event->created_at), "data", data);
    return json_doc_dump(arena, json_doc_adopt(arena, body));
}

bool delivery_send(HttpClient *client, const WebhookSettings *settings, const WebhookEvent *event,
                   Deadline deadline, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *body = make_body(arena, event);
    const gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    const char *const headers[] = {
        arena_printf(arena, "webhook-id: %s", event->id),
        arena_printf(arena, "webhook-timestamp: %" G_GINT64_FORMAT, now),
        arena_printf(arena, "webhook-signature: %s",
                     delivery_sign(arena, settings->secret, event->id, now, body)),
        NULL,
    };
    const HttpRequest request = {.method = "POST",
                                 .url = settings->url,
                                 .headers = headers,
                                 .json = body,
                                 .reply_limit = REPLY_LIMIT};
    const HttpReply *reply = http_send(client, arena, &request, deadline, error);
    if (!reply)
        return false;
    if (reply->status / 100 != 2)
        return FAULT(error, FAULT_UNAVAILABLE, "it answered HTTP %ld", reply->status);
    return true;
}
