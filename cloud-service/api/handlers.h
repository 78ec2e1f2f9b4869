/* The handlers that api.c lists. Private to this folder. */
#pragma once

#include "api/call.h"

typedef bool StreamHandler(RpcExchange *exchange, GError **error);

StreamHandler api_report;
UnaryHandler api_plan;
UnaryHandler api_heartbeat, api_claim_task, api_start_task, api_renew_lease;
UnaryHandler api_get_task, api_list_tasks, api_list_decisions, api_list_model_misses,
    api_get_screenshot, api_get_flow_report, api_search_decisions, api_list_hosts,
    api_list_audit_events;
StreamHandler api_watch_task;
UnaryHandler api_submit_task, api_cancel_task, api_delete_task, api_remove_host;
UnaryHandler api_list_approvals, api_answer_approval, api_await_approval;
UnaryHandler api_put_suite_run, api_list_suite_runs, api_get_suite_run, api_list_case_results,
    api_delete_suite_run;
UnaryHandler api_get_caller, api_get_overview, api_get_spend, api_ask_again;
UnaryHandler api_search_skills, api_list_skills, api_get_skill, api_put_skill, api_delete_skill,
    api_switch_skill, api_record_replay, api_list_skill_tasks;
