/* Reads tasks and what they did. Each call fails as viewer.h says for a task that its viewer may
 * not see. */
#pragma once

#include "store/viewer.h"
#include "whytap/v1/task_service.pb-c.h"

/* Fails with NOT_FOUND. */
Pb__Task *store_get_task(Store *store, Viewer viewer, Arena *arena, const char *task_id,
                         GError **error);

/* Fails with NOT_FOUND. */
Pb__PlannerDecisionRecord *store_get_decision(Store *store, Viewer viewer, Arena *arena,
                                              const char *task_id, int step_index, GError **error);

enum { STORE_STEP_KINDS = 5 };

/* One row of (step_index, kind) for each decision, request for approval, answer, result and verdict
 * that the task has at one moment, in that order within each step. A kind counts from 0. */
const SqlRows *store_list_step_keys(Store *store, Viewer viewer, Arena *arena, const char *task_id,
                                    int first_step, GError **error);

/* The record for one of those rows. Fails with NOT_FOUND. */
ProtobufCMessage *store_get_step_record(Store *store, Viewer viewer, Arena *arena,
                                        const char *task_id, const SqlValue *key, GError **error);

Pb__ListTasksResponse *store_list_tasks(Store *store, Viewer viewer, Arena *arena,
                                        const Pb__ListTasksRequest *request, GError **error);

/* Leaves `history` unset. The lists of an unknown task are empty. */
Pb__ListDecisionsResponse *store_list_decisions(Store *store, Viewer viewer, Arena *arena,
                                                const Pb__ListDecisionsRequest *request,
                                                GError **error);

Pb__ListModelMissesResponse *store_list_model_misses(Store *store, Viewer viewer, Arena *arena,
                                                     const Pb__ListModelMissesRequest *request,
                                                     GError **error);

/* Fails with NOT_FOUND. */
Pb__StepScreenshot *store_get_screenshot(Store *store, Viewer viewer, Arena *arena,
                                         const char *task_id, int step_index, GError **error);

/* Fails with NOT_FOUND. */
Pb__FlowReport *store_get_flow_report(Store *store, Viewer viewer, Arena *arena,
                                      const char *task_id, GError **error);
