/* Sends each task that is over to an OpenTelemetry collector, as a trace. It reads only what is
 * committed, on a thread of its own, so no host ever waits for the collector. */
#pragma once

#include "metrics/metrics.h"
#include "store/store.h"
#include "traces/settings.h"

typedef struct Traces Traces;

/* NULL if `target` says that export is off. */
Traces *traces_start(Store *store, Metrics *metrics, TraceTarget target);

/* What is not sent yet stays due, for the next start or another replica. */
void traces_stop(Traces *traces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traces, traces_stop)
