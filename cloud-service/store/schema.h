/* Which field of which record each column holds. The tables themselves are made by the migrations.
 * Private to this folder. */
#pragma once

#include "store/table.h"

/* event_status_is_final, as a condition on the column `status`. */
#define SCHEMA_STATUS_IS_FINAL "status IN ('succeeded', 'failed', 'cancelled', 'error', 'lost')"

#define SCHEMA_MAY_STILL_START "(start_by IS NULL OR start_by > whytap_now())"
#define SCHEMA_QUEUE_IS_PAUSED "(SELECT paused FROM queue_state)"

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

/* The table of each kind of event, in the order in which a task reports them. That is also the
 * order in which store_events locks the shared values. */
enum { SCHEMA_RECORD_KINDS = 8 };
extern const Table *const schema_records[SCHEMA_RECORD_KINDS];
