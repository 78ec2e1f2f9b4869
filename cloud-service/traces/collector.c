#include "traces/collector.h"

#include "base/fault.h"
#include "base/retry.h"
#include "message/message.h"
#include "traces/spans.h"

enum { REPLY_LIMIT = 4 << 20, SHORTEST_WAIT_MS = 1000, LONGEST_WAIT_MS = 600 * 1000 };

static ProtobufCBinaryData pack(Arena *arena, const TraceTarget *target, const GPtrArray *spans)
{
    Pb__ScopeSpans *scope = message_new(arena, &pb__scope_spans__descriptor);
    scope->scope = message_new(arena, &pb__scope__descriptor);
    scope->scope->name = "whytap";
    scope->schema_url = SPANS_SCHEMA_URL;
    MESSAGE_SET_LIST(scope, spans, spans);

    Pb__ResourceSpans *service = message_new(arena, &pb__resource_spans__descriptor);
    service->resource = target->resource;
    service->scope_spans = &scope;
    service->n_scope_spans = 1;

    Pb__TraceExport *export = message_new(arena, &pb__trace_export__descriptor);
    export->resource_spans = &service;
    export->n_resource_spans = 1;
    return message_pack(arena, &export->base);
}

/* Some applications answer any path with their page. */
static bool read_answer(CollectorReply *answer, Arena *arena, const HttpReply *reply,
                        GError **error)
{
    const char *type = http_reply_header(reply, "content-type");
    if (type && g_str_has_prefix(type, "text/html") && reply->body->len > 0)
        return FAULT(error, FAULT_UNAVAILABLE, "it answered with a web page; check the endpoint");
    ProtobufCBinaryData bytes = {reply->body->len, (uint8_t *)reply->body->str};
    const Pb__TraceReceipt *body =
        message_unpack(arena, &pb__trace_receipt__descriptor, bytes, NULL);
    answer->dropped = body && body->partial_success ? body->partial_success->rejected_spans : 0;
    return true;
}

static const char *advice(long status)
{
    if (status == 401 || status == 403)
        return "; check OTEL_EXPORTER_OTLP_HEADERS";
    return status < 500 && status != 408 && status != 429 ? "; check the endpoint" : "";
}

bool collector_send(CollectorReply *answer, HttpClient *client, const TraceTarget *target,
                    const GPtrArray *spans, Deadline stop, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    *answer = (CollectorReply){.wait_ms = RETRY_BY_POLICY};
    ProtobufCBinaryData body = pack(arena, target, spans);
    HttpRequest request = {.method = "POST",
                           .url = target->url,
                           .headers = target->headers,
                           .bytes = body.data,
                           .size = body.len,
                           .reply_limit = REPLY_LIMIT};
    const HttpReply *reply =
        http_send(client, arena, &request, deadline_within(stop, target->timeout_ms), error);
    if (!reply)
        return false;
    long status = reply->status;
    if (status / 100 == 2)
        return read_answer(answer, arena, reply, error);
    if (status == 400 || status == 413 || status == 422 || status == 500) {
        answer->refusal = status;
        return true;
    }
    /* Export never gives up, so a collector that asks for next to no wait would be flooded. */
    gint64 asked_ms = http_reply_wait_ms(reply, LONGEST_WAIT_MS);
    answer->wait_ms = asked_ms >= SHORTEST_WAIT_MS ? asked_ms : RETRY_BY_POLICY;
    return FAULT(error, FAULT_UNAVAILABLE, "it answered HTTP %ld%s", status, advice(status));
}
