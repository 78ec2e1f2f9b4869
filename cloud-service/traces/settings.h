/* OpenTelemetry's standard variables. They are often set for a whole machine, so they are judged
 * only if they result export on. */
#pragma once

#include "cli/setting.h"
#include "otlp/v1/otlp.pb-c.h"

/* OTEL_EXPORTER_OTLP_X, and OTEL_EXPORTER_OTLP_TRACES_X, which beats it. */
typedef struct {
    const char *general;
    const char *traces;
} TraceOption;

typedef struct {
    TraceOption endpoint, headers, protocol, timeout;
    const char *exporter;
    const char *disabled;
    const char *service_name;
    const char *resource_attributes;
    const char *delay;
    const char *content;
    const char *projects;
} TraceSettings;

extern const SettingGroup trace_settings;

/* What the settings come to. */
typedef struct {
    const char *url; /* NULL if export is off */
    const char *const *headers;
    gint64 timeout_ms;
    gint64 delay_ms; /* between looks for tasks that have ended */
    Pb__Resource *resource;
    bool with_content;
    const char *projects; /* names with commas between, and no spaces; NULL for all */
} TraceTarget;

/* Fails with INVALID_ARGUMENT, naming the variable and quoting no header. */
bool trace_target_resolve(TraceTarget *target, Arena *arena, const TraceSettings *settings,
                          GError **error);
