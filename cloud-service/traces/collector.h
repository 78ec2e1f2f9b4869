/* One request to an OTLP collector over HTTP. Private to this folder. */
#pragma once

#include "http/http.h"
#include "traces/settings.h"

typedef struct {
    long refusal;   /* the HTTP status with which it refused these very spans, or 0 */
    gint64 dropped; /* how many it took but did not keep */
    gint64 wait_ms; /* after a fault, as retry_wait takes it */
} CollectorReply;

/* Fails if the collector cannot be used for now, whatever the spans: it is down or busy, or the
 * address or a key is wrong. No error quotes the reply, which may repeat a key. */
bool collector_send(CollectorReply *answer, HttpClient *client, const TraceTarget *target,
                    const GPtrArray *spans, Deadline stop, GError **error);
