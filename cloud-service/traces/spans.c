#include "traces/spans.h"

#include "base/text.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "store/store.h"
#include "traces/content.h"

#include <string.h>

enum { TRACE_ID_SIZE = 16, LONGEST_NAME = 200 };

/* Times are microseconds since 1970. */
struct Trace {
    const Pb__Task *task;
    bool with_content;
    const char *seed; /* a task id alone may be used again in another database */
    ProtobufCBinaryData id;
    const char *provider; /* of the last model that was asked */
    gint64 first, last;   /* of the spans so far */
    gint64 clock;         /* where a span goes whose record has no time */
};

Trace *trace_new(Arena *arena, const Pb__Task *task, bool with_content)
{
    gint64 created = timestamp_microseconds(task->created_at);
    gint64 started = task->started_at ? timestamp_microseconds(task->started_at) : created;
    const char *seed = arena_printf(arena, "%s %" G_GINT64_FORMAT, task->task_id, created);
    Trace *trace = ARENA_NEW(arena, Trace, 1);
    *trace = (Trace){
        .task = task,
        .with_content = with_content,
        .seed = seed,
        .id = {TRACE_ID_SIZE, (uint8_t *)store_hash(arena, seed, strlen(seed)).bytes},
        .provider = "unknown",
        .first = task->started_at ? started : G_MAXINT64,
        .last = G_MININT64,
        .clock = started,
    };
    return trace;
}

static guint64 make_id(const Trace *trace, Arena *arena, const char *key)
{
    const char *text = arena_printf(arena, "%s %s", trace->seed, key);
    guint64 id;
    memcpy(&id, store_hash(arena, text, strlen(text)).bytes, sizeof id);
    return id;
}

static ProtobufCBinaryData id_bytes(Arena *arena, guint64 id)
{
    return (ProtobufCBinaryData){sizeof id, (uint8_t *)arena_copy(arena, &id, sizeof id)};
}

static guint64 nanoseconds(gint64 time)
{
    return (guint64)CLAMP(time, 0, G_MAXINT64 / 1000) * 1000;
}

/* Any host may report a name of any length. NULL passes through. */
static const char *short_name(Arena *arena, const char *name)
{
    return name && *name ? text_shorten(arena, name, LONGEST_NAME, "…") : NULL;
}

/* What all kinds of span have. */
typedef struct {
    const char *key;     /* unique within the task */
    const char *outcome; /* NULL if no later record can change it */
    const char *operation, *subject;
    gint64 start, end;
    const char *error_type; /* NULL unless it failed */
    const char *error;      /* content; may be NULL */
    Attributes attributes;
} SpanFields;

static PendingSpan *span_new(Trace *trace, Arena *arena, SpanFields fields)
{
    PendingSpan *pending = ARENA_NEW(arena, PendingSpan, 1);
    pending->id = pending->outcome_id = make_id(trace, arena, fields.key);
    if (fields.outcome)
        pending->outcome_id =
            make_id(trace, arena, arena_printf(arena, "%s %s", fields.key, fields.outcome));

    Pb__Span *span = pending->span = message_new(arena, &pb__span__descriptor);
    guint64 root_id = make_id(trace, arena, "task");
    span->trace_id = trace->id;
    span->span_id = id_bytes(arena, pending->id);
    if (pending->id != root_id)
        span->parent_span_id = id_bytes(arena, root_id);
    span->name = fields.subject ? arena_printf(arena, "%s %s", fields.operation, fields.subject)
                                : fields.operation;
    span->kind = PB__SPAN_KIND__SPAN_KIND_INTERNAL;
    span->start_time_unix_nano = nanoseconds(fields.start);
    span->end_time_unix_nano = nanoseconds(fields.end);
    if (fields.error_type) {
        span->status = message_new(arena, &pb__span_status__descriptor);
        span->status->code = PB__SPAN_CODE__SPAN_CODE_ERROR;
        span->status->message = trace->with_content && fields.error
                                    ? content_text(arena, fields.error)
                                    : fields.error_type;
    }
    attribute_text(fields.attributes, "error.type", fields.error_type);
    attribute_text(fields.attributes, "gen_ai.operation.name", fields.operation);
    attribute_text(fields.attributes, "gen_ai.conversation.id", trace->task->task_id);
    attribute_text(fields.attributes, "whytap.task.id", trace->task->task_id);
    attribute_text(fields.attributes, "whytap.project", trace->task->project);
    MESSAGE_SET_LIST(span, attributes, fields.attributes.list);

    trace->first = MIN(trace->first, fields.start);
    trace->last = MAX(trace->last, fields.end);
    trace->clock = fields.end;
    return pending;
}

/* A record names its model, but not who served it. */
static const char *provider_of(const char *model)
{
    if (model && g_str_has_prefix(model, "claude-"))
        return "anthropic";
    return model && g_regex_match_simple("^(gpt-|o)\\d", model, 0, 0) ? "openai" : "unknown";
}

/* It begins at the trace's clock. */
static PendingSpan *span_of_chat(Trace *trace, Arena *arena, SpanFields fields,
                                 const Pb__Usage *usage, guint32 latency_ms)
{
    trace->provider = provider_of(fields.subject);
    attribute_text(fields.attributes, "gen_ai.provider.name", trace->provider);
    attribute_text(fields.attributes, "gen_ai.request.model", fields.subject);
    attribute_text(fields.attributes, "gen_ai.response.model", fields.subject);
    if (usage) {
        attribute_number(fields.attributes, "gen_ai.usage.input_tokens", usage->input_tokens);
        attribute_number(fields.attributes, "gen_ai.usage.output_tokens", usage->output_tokens);
        attribute_number(fields.attributes, "gen_ai.usage.cache_read.input_tokens",
                         usage->cached_input_tokens);
    }
    fields.operation = "chat";
    fields.start = trace->clock;
    fields.end = trace->clock + latency_ms * G_TIME_SPAN_MILLISECOND;
    PendingSpan *pending = span_new(trace, arena, fields);
    pending->span->kind = PB__SPAN_KIND__SPAN_KIND_CLIENT;
    return pending;
}

static GPtrArray *span_of_misses(Trace *trace, Arena *arena, const GPtrArray *misses)
{
    GPtrArray *spans = arena_list(arena);
    for (guint i = 0; i < misses->len; i++) {
        const Pb__ModelMiss *miss = misses->pdata[i];
        SpanFields fields = {
            .key = arena_printf(arena, "miss %d %d", miss->step_index, miss->attempt),
            .subject = short_name(arena, miss->model),
            .error_type = "no_decision",
            .error = miss->reason,
            .attributes = attributes_new(arena),
        };
        attribute_number(fields.attributes, "whytap.step.index", miss->step_index);
        if (trace->with_content)
            content_of_miss(fields.attributes, miss);
        g_ptr_array_add(spans, span_of_chat(trace, arena, fields, miss->usage, miss->latency_ms));
    }
    return spans;
}

static bool asked_a_model(const Pb__PlannerDecisionRecord *decision)
{
    if (decision->source != PB__SOURCE__SOURCE_UNSPECIFIED)
        return decision->source == PB__SOURCE__SOURCE_MODEL;
    /* Without the prompts, which are not always read. */
    return decision->model || decision->usage || decision->latency_ms || decision->rationale;
}

static PendingSpan *span_of_decision(Trace *trace, Arena *arena,
                                     const Pb__PlannerDecisionRecord *decision)
{
    SpanFields fields = {
        .key = arena_printf(arena, "chat %d", decision->step_index),
        .subject = short_name(arena, decision->model),
        .attributes = attributes_new(arena),
    };
    attribute_number(fields.attributes, "whytap.step.index", decision->step_index);
    if (trace->with_content)
        content_of_chat(fields.attributes, decision);
    return span_of_chat(trace, arena, fields, decision->usage, decision->latency_ms);
}

static PendingSpan *span_of_action(Trace *trace, Arena *arena, TraceStep step)
{
    const Pb__PlannerDecisionRecord *decision = step.decision;
    const char *result = !step.result ? "unknown" : step.result->success ? "done" : "failed";
    const char *verdict =
        step.verdict ? message_enum_name(arena, &pb__outcome__descriptor, step.verdict->outcome)
                     : NULL;
    SpanFields fields = {
        .key = arena_printf(arena, "action %d", decision->step_index),
        .outcome = arena_printf(arena, "%s %s", result, verdict ? verdict : ""),
        .operation = "execute_tool",
        .subject = short_name(arena, decision->tool_name),
        .start = trace->clock,
        .end =
            trace->clock + (step.result ? step.result->duration_ms : 0) * G_TIME_SPAN_MILLISECOND,
        .error_type = step.result && !step.result->success ? "action_failed" : NULL,
        .error = step.result ? step.result->error : NULL,
        .attributes = attributes_new(arena),
    };
    Attributes attributes = fields.attributes;
    attribute_text(attributes, "gen_ai.tool.name", fields.subject);
    attribute_text(attributes, "gen_ai.tool.type", "function");
    attribute_number(attributes, "whytap.step.index", decision->step_index);
    attribute_text(attributes, "whytap.step.result", result);
    attribute_text(attributes, "whytap.step.verdict", verdict);
    if (step.result)
        attribute_truth(attributes, "whytap.step.screen_changed", step.result->screen_changed);
    if (decision->source)
        attribute_text(attributes, "whytap.step.source",
                       message_enum_name(arena, &pb__source__descriptor, decision->source));
    if (trace->with_content)
        content_of_action(attributes, decision, step.result);
    return span_new(trace, arena, fields);
}

/* A miss has no time of its own, so the requests are laid end to end, up to the decision's. */
GPtrArray *trace_step(Trace *trace, Arena *arena, const GPtrArray *misses, TraceStep step)
{
    bool has_chat = asked_a_model(step.decision);
    if (step.decision->decided_at) {
        gint64 asking_ms = has_chat ? step.decision->latency_ms : 0;
        for (guint i = 0; i < misses->len; i++)
            asking_ms += ((const Pb__ModelMiss *)misses->pdata[i])->latency_ms;
        trace->clock =
            timestamp_microseconds(step.decision->decided_at) - asking_ms * G_TIME_SPAN_MILLISECOND;
    }
    GPtrArray *spans = span_of_misses(trace, arena, misses);
    if (has_chat)
        g_ptr_array_add(spans, span_of_decision(trace, arena, step.decision));
    g_ptr_array_add(spans, span_of_action(trace, arena, step));
    return spans;
}

/* It has no token counts, which a collector would add to those of its children. */
GPtrArray *trace_end(Trace *trace, Arena *arena, const GPtrArray *misses)
{
    GPtrArray *spans = span_of_misses(trace, arena, misses);
    const Pb__Task *task = trace->task;
    const char *status = message_enum_name(arena, &pb__task_status__descriptor, task->status);
    bool is_ok = task->status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED ||
                 task->status == PB__TASK_STATUS__TASK_STATUS_CANCELLED;
    gint64 end = MAX(trace->last, trace->clock);
    SpanFields fields = {
        .key = "task",
        .outcome = status,
        .operation = "invoke_agent",
        .subject = "whytap",
        .start = MIN(trace->first, trace->clock),
        .end = task->finished_at ? MAX(end, timestamp_microseconds(task->finished_at)) : end,
        .error_type = is_ok ? NULL : status,
        .error = task->summary,
        .attributes = attributes_new(arena),
    };
    Attributes attributes = fields.attributes;
    attribute_text(attributes, "gen_ai.agent.name", fields.subject);
    attribute_text(attributes, "gen_ai.provider.name", trace->provider);
    attribute_text(attributes, "whytap.task.status", status);
    attribute_text(attributes, "whytap.task.history",
                   message_enum_name(arena, &pb__history__descriptor, task->history));
    attribute_number(attributes, "whytap.task.step_count", task->step_count);
    attribute_text(attributes, "whytap.task.host", short_name(arena, task->host));
    attribute_text(attributes, "whytap.task.submitted_by", short_name(arena, task->submitted_by));
    attribute_text(attributes, "whytap.task.device", short_name(arena, task->device));
    if (trace->with_content)
        content_of_task(attributes, task);
    g_ptr_array_add(spans, span_new(trace, arena, fields));
    return spans;
}

PendingSpan span_amendment(Arena *arena, const PendingSpan *pending)
{
    Pb__Span *span = message_copy(arena, &pending->span->base);
    span->name = arena_printf(arena, "late outcome of %s", span->name);
    span->parent_span_id = span->span_id;
    span->span_id = id_bytes(arena, pending->outcome_id);
    span->start_time_unix_nano = span->end_time_unix_nano;
    size_t kept = 0;
    for (size_t i = 0; i < span->n_attributes; i++) {
        if (!g_str_has_prefix(span->attributes[i]->key, "gen_ai."))
            span->attributes[kept++] = span->attributes[i];
    }
    span->n_attributes = kept;
    return (PendingSpan){span, pending->outcome_id, pending->outcome_id};
}
