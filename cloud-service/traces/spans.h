/* Records as spans, by OpenTelemetry's conventions for generative AI. A task is the root, and each
 * model request and each action is its child. Nothing here reads or sends. Private to this folder.
 */
#pragma once

#include "base/arena.h"
#include "otlp/v1/otlp.pb-c.h"
#include "whytap/v1/task_service.pb-c.h"

#include <stdbool.h>

/* The version of the conventions. */
#define SPANS_SCHEMA_URL "https://opentelemetry.io/schemas/1.41.0"

/* Ids follow from the task and the step alone, so every replica and every retry gives the same. */
typedef struct {
    Pb__Span *span;
    guint64 id;         /* the span's 8 bytes */
    guint64 outcome_id; /* differs when a later record changes how the span ended; may be `id` */
} PendingSpan;

/* One task's trace, which takes its steps in order and then ends. */
typedef struct Trace Trace;

/* Lives in `arena`, as `task` must. */
Trace *trace_new(Arena *arena, const Pb__Task *task, bool with_content);

typedef struct {
    const Pb__PlannerDecisionRecord *decision;
    const Pb__StepResult *result;   /* may be NULL */
    const Pb__StepVerdict *verdict; /* may be NULL */
} TraceStep;

/* Each returns a list of PendingSpan. `misses` are those since the last decision, in order. */
GPtrArray *trace_step(Trace *trace, Arena *arena, const GPtrArray *misses, TraceStep step);
GPtrArray *trace_end(Trace *trace, Arena *arena, const GPtrArray *misses);

/* A span cannot be changed once it is sent. This is a child of it that tells the new outcome, and
 * that no collector counts as another call. */
PendingSpan span_amendment(Arena *arena, const PendingSpan *pending);
