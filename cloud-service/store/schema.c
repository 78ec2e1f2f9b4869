#include "store/schema.h"

#include "store/queue_labels.h"
#include "whytap/v1/audit_service.pb-c.h"
#include "whytap/v1/host_service.pb-c.h"
#include "whytap/v1/suite_service.pb-c.h"

/* A table without the last `count` of its columns. */
#define TABLE_WITHOUT(count, name, type, key_width, columns)                                 \
    {                                                                                        \
        name, &pb__##type##__descriptor, columns, G_N_ELEMENTS(columns) - (count), key_width \
    }
#define TABLE(...) TABLE_WITHOUT(0, __VA_ARGS__)

// clang-format off
#define USAGE_COLUMNS                                          \
    {.name = "input_tokens", .field = "usage.input_tokens"},   \
    {.name = "output_tokens", .field = "usage.output_tokens"}, \
    {.name = "cached_input_tokens", .field = "usage.cached_input_tokens"}
// clang-format on

static const Column audit_event_columns[] = {
    {.name = "happened_at", .field = "at"},
    {.name = "actor"},
    {.name = "action"},
    {.name = "subject"},
    {.name = "detail"},
};
const Table schema_audit_event = TABLE("audit_event", audit_event, 0, audit_event_columns);

static const Column host_columns[] = {
    {.name = "body", .is_whole = true},
    {.name = "name"},
    {.name = "seen_at"},
    {.name = "online", .computed = SCHEMA_HOST_IS_ONLINE},
};
const Table schema_host = TABLE("host", host, 0, host_columns);

#define OF_TASK(table) " FROM " table " WHERE task_id = task.task_id"
#define FIRST_UNMET "(SELECT min(step_index)" OF_TASK("step_verdict") " AND outcome = 'not_met')"
#define FIRST_FAILED \
    "(SELECT min(step_index)" OF_TASK("step_result") " AND (NOT success OR incident IS NOT NULL))"

static const Column task_columns[] = {
    {.name = "task_id"},
    {.name = "project"},
    {.name = "submitted_by"},
    {.name = "goal"},
    {.name = "status"},
    {.name = "host"},
    {.name = "history"},
    {.name = "summary"},
    {.name = "answer"},
    {.name = "verified"},
    {.name = "created_at"},
    {.name = "started_at"},
    {.name = "finished_at"},
    {.name = "platform"},
    {.name = "labels", .computed = QUEUE_OWN_LABELS},
    {.name = "app"},
    {.name = "device"},
    {.name = "cancel_requested"},
    {.name = "start_by"},
    {.name = "options"},
    {.name = "awaiting_approval_step",
     .computed = "CASE WHEN status = 'running' THEN (SELECT max(step_index)" OF_TASK(
         "approval") " AND " SCHEMA_APPROVAL_WAITS ") END"},
    {.name = "duration_ms",
     .computed = "CASE WHEN finished_at > started_at THEN (finished_at - started_at) / 1000 END"},
    {.name = "step_count"},
    USAGE_COLUMNS,
    {.name = "first_unmet_step", .computed = FIRST_UNMET},
    {.name = "first_unmet_expectation",
     .computed = "(SELECT substr(expected_outcome, 1, 1000)" OF_TASK(
         "planner_decision_log") " AND step_index = " FIRST_UNMET ")"},
    {.name = "first_failed_step", .computed = FIRST_FAILED},
    {.name = "first_failure",
     .computed = "(SELECT substr(coalesce(incident, error), 1, 1000)" OF_TASK(
         "step_result") " AND step_index = " FIRST_FAILED ")"},
};
const Table schema_task = TABLE("task", task, 1, task_columns);

static const Column task_start_columns[] = {
    {.name = "task_id"},
    {.name = "goal"},
    {.name = "history"},
    {.name = "started_at"},
    {.name = "app", .empty_is_null = true},
    {.name = "platform"},
    {.name = "device", .empty_is_null = true},
};
const Table schema_task_start = TABLE("task_start", task_started, 1, task_start_columns);

static const Column task_finish_columns[] = {
    {.name = "task_id"}, {.name = "status"},      {.name = "summary"},
    {.name = "answer"},  {.name = "finished_at"}, {.name = "verified"},
};
const Table schema_task_finish = TABLE("task_finish", task_finished, 1, task_finish_columns);

static const Column decision_columns[] = {
    {.name = "task_id"},
    {.name = "step_index"},
    {.name = "tool_name"},
    {.name = "arguments_json"},
    {.name = "rationale"},
    {.name = "purpose"},
    {.name = "expected_outcome"},
    {.name = "page"},
    {.name = "scene_summary"},
    {.name = "model"},
    USAGE_COLUMNS,
    {.name = "latency_ms"},
    {.name = "forced"},
    {.name = "decided_at"},
    {.name = "source"},
    {.name = "skill_id", .field = "skill.skill_id"},
    {.name = "skill_version", .field = "skill.version"},
    {.name = "skill_step", .field = "skill.step"},
    {.name = "saw_screenshot"},
    {.name = "flow_file", .field = "flow.file"},
    {.name = "flow_line", .field = "flow.line"},
    {.name = "system_prompt_hash", .field = "system_prompt", .shared_in = "system_prompt"},
    {.name = "user_prompt", .empty_is_null = true},
    {.name = "thinking"},
};
const Table schema_brief_decision =
    TABLE_WITHOUT(3, "planner_decision_log", planner_decision_record, 2, decision_columns);
const Table schema_decision =
    TABLE("planner_decision_log", planner_decision_record, 2, decision_columns);

static const Column step_result_columns[] = {
    {.name = "task_id"},
    {.name = "step_index"},
    {.name = "success"},
    {.name = "error"},
    {.name = "duration_ms"},
    {.name = "screen_changed"},
    {.name = "target_label"},
    {.name = "target_beside"},
    {.name = "target_x", .field = "target.x"},
    {.name = "target_y", .field = "target.y"},
    {.name = "target_width", .field = "target.width"},
    {.name = "target_height", .field = "target.height"},
    {.name = "incident"},
    {.name = "device_log"},
};
const Table schema_step_result = TABLE("step_result", step_result, 2, step_result_columns);

static const Column step_verdict_columns[] = {
    {.name = "task_id"},
    {.name = "step_index"},
    {.name = "outcome"},
    {.name = "judge"},
};
const Table schema_step_verdict = TABLE("step_verdict", step_verdict, 2, step_verdict_columns);

static const Column step_screenshot_columns[] = {
    {.name = "task_id"},
    {.name = "step_index"},
    {.name = "media_type", .field = "image.media_type"},
    {.name = "image_hash", .field = "image.data", .shared_in = "image"},
    {.name = "screen_width"},
    {.name = "screen_height"},
};
const Table schema_step_screenshot =
    TABLE("step_screenshot", step_screenshot, 2, step_screenshot_columns);
const Table schema_screenshot_key =
    TABLE_WITHOUT(4, "step_screenshot", step_screenshot, 2, step_screenshot_columns);

static const Column step_tools_columns[] = {
    {.name = "task_id"},
    {.name = "step_index"},
    {.name = "toolset_hash", .field = "tools", .shared_in = "toolset"},
};
const Table schema_step_tools = TABLE("step_tools", step_tools, 2, step_tools_columns);

static const Column model_miss_columns[] = {
    {.name = "task_id"}, {.name = "step_index"}, {.name = "attempt"}, {.name = "reason"},
    {.name = "reply"},   {.name = "model"},      USAGE_COLUMNS,       {.name = "latency_ms"},
};
const Table schema_model_miss = TABLE("model_miss", model_miss, 3, model_miss_columns);

static const Column approval_request_columns[] = {
    {.name = "task_id"},
    {.name = "step_index"},
    {.name = "request_id"},
    {.name = "action"},
    {.name = "reason"},
    {.name = "irreversible"},
    {.name = "target_label"},
    {.name = "target_x", .field = "target.x"},
    {.name = "target_y", .field = "target.y"},
    {.name = "target_width", .field = "target.width"},
    {.name = "target_height", .field = "target.height"},
    {.name = "purpose"},
    {.name = "expected_outcome"},
    {.name = "page"},
    {.name = "screen"},
    {.name = "timeout_seconds"},
    {.name = "requested_at"},
};
const Table schema_approval_request =
    TABLE("approval_request", approval_request, 2, approval_request_columns);

static const Column approval_answer_columns[] = {
    {.name = "task_id"},     {.name = "step_index"}, {.name = "ruling"},
    {.name = "answered_by"}, {.name = "note"},       {.name = "answered_at"},
};
const Table schema_approval_answer =
    TABLE("approval_answer", approval_answer, 2, approval_answer_columns);

static const Column approval_columns[] = {
    {.name = "task_id"},
    {.name = "step_index"},
    {.name = "expires_at"},
    {.name = "ruling", .field = "answer.ruling"},
    {.name = "answered_by", .field = "answer.answered_by"},
    {.name = "note", .field = "answer.note"},
    {.name = "answered_at", .field = "answer.answered_at"},
    {.name = "waiting", .computed = "(" SCHEMA_APPROVAL_WAITS ")"},
    {.name = "goal",
     .computed = "(SELECT substr(goal, 1, 1000) FROM task WHERE task_id = approval.task_id)"},
};
const Table schema_approval = TABLE("approval", approval, 2, approval_columns);

static const Column flow_report_columns[] = {
    {.name = "task_id"},
    {.name = "failed_step"},
    {.name = "flow_file", .field = "file"},
    {.name = "flow_line", .field = "line"},
    {.name = "screen"},
    {.name = "healed"},
    {.name = "recordings"},
};
const Table schema_flow_report = TABLE("flow_report", flow_report, 1, flow_report_columns);

static const Column suite_run_columns[] = {
    {.name = "run_id"},       {.name = "suite"},       {.name = "fleet"},
    {.name = "started_at"},   {.name = "finished_at"}, {.name = "interrupted"},
    {.name = "submitted_by"}, {.name = "created_at"},  {.name = "passed"},
    {.name = "failed"},       {.name = "errors"},      {.name = "skipped"},
    {.name = "flaky"},        {.name = "healed"},
};
const Table schema_suite_run = TABLE("suite_run", suite_run, 0, suite_run_columns);

#define LAST_PASSED(column)                                                                        \
    "(SELECT earlier." column                                                                      \
    " FROM case_result AS earlier WHERE (earlier.project, earlier.suite,"                          \
    " earlier.name, earlier.variant) = (case_result.project, case_result.suite, case_result.name," \
    " case_result.variant) AND earlier.outcome = 'passed'"                                         \
    " AND earlier.created_at < case_result.created_at ORDER BY earlier.created_at DESC LIMIT 1)"

#define OF_CASE_TASK(value)                                                \
    "(SELECT " value " FROM task WHERE task.task_id = case_result.task_id" \
    " AND task.project = case_result.project)"

/* The summary is the task's own, so that deleting the task erases it. */
static const Column case_result_columns[] = {
    {.name = "run_id"},
    {.name = "case_index", .field = "position"},
    {.name = "suite"},
    {.name = "created_at"},
    {.name = "name"},
    {.name = "variant"},
    {.name = "outcome"},
    {.name = "flaky"},
    {.name = "healed"},
    {.name = "task_id"},
    {.name = "earlier_task_ids"},
    {.name = "device"},
    {.name = "duration_ms"},
    {.name = "failed_step"},
    {.name = "flow_file", .field = "file"},
    {.name = "flow_line", .field = "line"},
    {.name = "summary", .computed = OF_CASE_TASK("substr(summary, 1, 1000)")},
    {.name = "verified", .computed = OF_CASE_TASK("status = 'succeeded' AND verified")},
    {.name = "claimed", .computed = OF_CASE_TASK("status = 'succeeded' AND NOT verified")},
    {.name = "last_passed_run_id", .computed = LAST_PASSED("run_id")},
    {.name = "last_passed_task_id", .computed = LAST_PASSED("task_id")},
};
const Table schema_case_result = TABLE("case_result", case_result, 0, case_result_columns);

const Table *const schema_records[] = {
    &schema_task_start,      &schema_decision,    &schema_step_result, &schema_step_verdict,
    &schema_step_screenshot, &schema_step_tools,  &schema_model_miss,  &schema_approval_request,
    &schema_approval_answer, &schema_flow_report, &schema_task_finish,
};
