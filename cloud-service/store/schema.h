/* Which field of which record each column holds. The tables themselves are made by the migrations.
 * Private to this folder. */
#pragma once

#include "store/table.h"

/* event_status_is_final, as a condition on the column `status`. */
#define SCHEMA_STATUS_IS_FINAL "status IN ('succeeded', 'failed', 'cancelled', 'error', 'lost')"

#define SCHEMA_MAY_STILL_START "(start_by IS NULL OR start_by > whytap_now())"
#define SCHEMA_QUEUE_IS_PAUSED "(SELECT paused FROM queue_state)"

/* A task with no lease keeps running when its host cannot reach the cloud, even if it is marked
 * lost. */
#define SCHEMA_MAY_BE_ACTING "(status = 'running' OR (status = 'lost' AND claim_id IS NULL))"

/* For a row of the table `approval`: it can be answered now. */
#define SCHEMA_APPROVAL_WAITS                                                                   \
    "approval.ruling IS NULL AND approval.expires_at > whytap_now() AND EXISTS (SELECT 1 FROM " \
    "task"                                                                                      \
    " AS held WHERE held.task_id = approval.task_id AND held.status = 'running'"                \
    " AND NOT held.cancel_requested)"

/* Seen within three heartbeats. */
#define SCHEMA_HOST_IS_ONLINE "seen_at > whytap_now() - 15000000"

extern const Table schema_audit_event;
extern const Table schema_host;
extern const Table schema_task;
extern const Table schema_task_start;
extern const Table schema_task_finish;
extern const Table schema_decision;
extern const Table schema_brief_decision; /* without its prompts and thinking */
extern const Table schema_step_result;
extern const Table schema_step_verdict;
extern const Table schema_step_screenshot;
extern const Table schema_screenshot_key;
extern const Table schema_step_tools;
extern const Table schema_model_miss;
extern const Table schema_approval_request;
extern const Table schema_approval_answer;
extern const Table schema_approval; /* without its request */
extern const Table schema_flow_report;
extern const Table schema_suite_run;
extern const Table schema_case_result;

/* The table of each kind of event, in the order in which a task reports them. That is also the
 * order in which store_events locks the shared values. */
enum { SCHEMA_RECORD_KINDS = 11 };
extern const Table *const schema_records[SCHEMA_RECORD_KINDS];
