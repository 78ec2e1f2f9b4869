/* A suite's case as a task for the fleet, and the recordings that come back. */
#pragma once

#include "suite/case_run.h"
#include "whytap/v1/task_service.pb-c.h"

/* What a command's flags say about all of its cases. */
typedef struct {
    const json_t *overrides;
    const GPtrArray *labels;
    const char *app;       /* for a case that names none; may be NULL */
    Pb__Platform platform; /* may be unspecified */
    TaskLimits limits;     /* 0 leaves a limit to the host */
    gint64 queue_seconds;
    const ScreenSecret *secrets; /* this machine's, none of which may be sent */
} FleetOptions;

/* The labels that a device needs for the case. */
GPtrArray *fleet_case_labels(Arena *arena, const SuiteCase *test, const FleetOptions *options);

/* The platforms on which it can run, as far as its steps, its skill and its app tell. */
Platforms fleet_case_platforms(const SuiteCase *test, const FleetOptions *options);

/* A request with a new id, and no platform. It has what the run's earlier attempts have recorded.
 * Fails with INVALID_ARGUMENT if the case is too large, or has the value of a secret. */
Pb__SubmitTaskRequest *fleet_case_request(Arena *arena, const CaseRun *run,
                                          const FleetOptions *options, GError **error);

/* Takes a host's report as that of the run's last attempt. A recording that the case could not have
 * made is left out, with a warning, so a host can write no other file. */
void fleet_case_take_report(CaseRun *run, const Pb__FlowReport *report);
