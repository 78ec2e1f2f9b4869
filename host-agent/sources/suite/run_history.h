/* Tells the cloud how a suite's run went. */
#pragma once

#include "submit/remote_task.h"
#include "suite/case_run.h"

typedef struct {
    gint64 started_at; /* by g_get_real_time */
    bool is_on_fleet;
    bool was_interrupted;
} RunSummary;

/* A failure is only a warning, since the run's result stands. */
void run_history_send(const Submitter *submitter, const Suite *suite, const GPtrArray *runs,
                      RunSummary summary);
