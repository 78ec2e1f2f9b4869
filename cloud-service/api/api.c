#include "api/event_reader.h"
#include "api/handlers.h"
#include "whytap/v1/audit_service.pb-c.h"
#include "whytap/v1/insight_service.pb-c.h"
#include "whytap/v1/suite_service.pb-c.h"
#include "whytap/v1/task_service.pb-c.h"

#include <string.h>

enum {
    SUBMITTING_ROLES = ROLE_SUBMITTER | ROLE_OPERATOR,
    READING_ROLES = ROLE_READER | SUBMITTING_ROLES,
    ANY_ROLE = ROLE_HOST | READING_ROLES,
};

#define METHOD(name, roles, request) "/whytap.v1." name, roles, &pb__##request##_request__descriptor

// clang-format off
static const RpcMethod methods[] = {
    {METHOD("HostService/Report", ROLE_HOST, report), .stream = api_report},
    {METHOD("HostService/Plan", ROLE_HOST, plan), .unary = api_plan},
    {METHOD("HostService/Heartbeat", ROLE_HOST, heartbeat), .unary = api_heartbeat},
    {METHOD("HostService/ClaimTask", ROLE_HOST, claim_task), .unary = api_claim_task},
    {METHOD("HostService/StartTask", ROLE_HOST, start_task), .unary = api_start_task},
    {METHOD("HostService/RenewLease", ROLE_HOST, renew_lease), .unary = api_renew_lease},
    {METHOD("HostService/AwaitApproval", ROLE_HOST, await_approval), .unary = api_await_approval},

    {METHOD("TaskService/GetTask", ANY_ROLE, get_task), .unary = api_get_task},
    {METHOD("TaskService/ListTasks", ANY_ROLE, list_tasks), .unary = api_list_tasks},
    {METHOD("TaskService/ListDecisions", ANY_ROLE, list_decisions), .unary = api_list_decisions},
    {METHOD("TaskService/ListModelMisses", ANY_ROLE, list_model_misses),
     .unary = api_list_model_misses},
    {METHOD("TaskService/GetScreenshot", ANY_ROLE, get_screenshot), .unary = api_get_screenshot},
    {METHOD("TaskService/GetFlowReport", ANY_ROLE, get_flow_report), .unary = api_get_flow_report},
    {METHOD("TaskService/SearchDecisions", ANY_ROLE, search_decisions),
     .unary = api_search_decisions},
    {METHOD("TaskService/WatchTask", ANY_ROLE, watch_task), .stream = api_watch_task},
    {METHOD("TaskService/ListHosts", READING_ROLES, list_hosts), .unary = api_list_hosts},
    {METHOD("TaskService/ListApprovals", ANY_ROLE, list_approvals), .unary = api_list_approvals},

    {METHOD("TaskService/SubmitTask", SUBMITTING_ROLES, submit_task), .unary = api_submit_task},
    {METHOD("TaskService/CancelTask", SUBMITTING_ROLES, cancel_task), .unary = api_cancel_task},
    {METHOD("TaskService/DeleteTask", ROLE_OPERATOR, delete_task), .unary = api_delete_task},
    {METHOD("TaskService/RemoveHost", ROLE_OPERATOR, remove_host), .unary = api_remove_host},
    {METHOD("TaskService/AnswerApproval", ROLE_OPERATOR, answer_approval),
     .unary = api_answer_approval},

    {METHOD("SuiteService/PutSuiteRun", ROLE_HOST | SUBMITTING_ROLES, put_suite_run),
     .unary = api_put_suite_run},
    {METHOD("SuiteService/ListSuiteRuns", READING_ROLES, list_suite_runs),
     .unary = api_list_suite_runs},
    {METHOD("SuiteService/GetSuiteRun", READING_ROLES, get_suite_run), .unary = api_get_suite_run},
    {METHOD("SuiteService/ListCaseResults", READING_ROLES, list_case_results),
     .unary = api_list_case_results},
    {METHOD("SuiteService/DeleteSuiteRun", ROLE_OPERATOR, delete_suite_run),
     .unary = api_delete_suite_run},

    {METHOD("AuditService/ListAuditEvents", ROLE_OPERATOR, list_audit_events),
     .unary = api_list_audit_events},

    {METHOD("InsightService/GetCaller", ANY_ROLE, get_caller), .unary = api_get_caller},
    {METHOD("InsightService/GetOverview", READING_ROLES, get_overview), .unary = api_get_overview},
    {METHOD("InsightService/GetSpend", READING_ROLES, get_spend), .unary = api_get_spend},
    {METHOD("InsightService/AskAgain", ROLE_OPERATOR, ask_again), .unary = api_ask_again},

    {METHOD("SkillService/SearchSkills", ANY_ROLE, search_skills), .unary = api_search_skills},
    {METHOD("SkillService/ListSkills", ANY_ROLE, list_skills), .unary = api_list_skills},
    {METHOD("SkillService/GetSkill", ANY_ROLE, get_skill), .unary = api_get_skill},
    {METHOD("SkillService/ListSkillTasks", READING_ROLES, list_skill_tasks),
     .unary = api_list_skill_tasks},
    {METHOD("SkillService/PutSkill", ROLE_HOST | ROLE_OPERATOR, put_skill), .unary = api_put_skill},
    {METHOD("SkillService/DeleteSkill", ROLE_OPERATOR, delete_skill), .unary = api_delete_skill},
    {METHOD("SkillService/SwitchSkill", ROLE_OPERATOR, switch_skill), .unary = api_switch_skill},
    {METHOD("SkillService/RecordReplay", ROLE_HOST, record_replay), .unary = api_record_replay},
    {0},
};
// clang-format on

Api *api_new(ApiConfig config)
{
    Api *api = g_new(Api, 1);
    *api = (Api){
        .config = config,
        .ingest = ingest_start(config.store),
        .access = access_new(config.store, config.limits),
        .claim_gate = claim_gate_new(),
        .feeds = task_feeds_new(config.store),
        .watchdog = event_reader_start_watchdog(memory_shares(config.limits.buffer_mib)),
    };
    return api;
}

void api_free(Api *api)
{
    memory_watchdog_stop(api->watchdog);
    task_feeds_free(api->feeds);
    claim_gate_free(api->claim_gate);
    access_free(api->access);
    ingest_stop(api->ingest);
    g_free(api);
}

static bool authorize(RpcExchange *exchange, GError **error)
{
    exchange->caller = access_admit(call_api(exchange)->access, exchange, error);
    return exchange->caller != NULL;
}

static bool is_healthy(void *api)
{
    return store_ping(((Api *)api)->config.store);
}

static void observe(void *api, const RpcMethod *method, const GError *fault, double seconds)
{
    Metrics *metrics = ((Api *)api)->config.metrics;
    g_autofree char *name = g_strdup_printf("method=\"%s\"", strrchr(method->path, '/') + 1);
    g_autofree char *labels = g_strdup_printf("%s,code=\"%d\"", name, fault ? fault->code : 0);
    metrics_record(metrics, METRIC_CALLS, labels, 1);
    if (method->unary)
        metrics_record(metrics, METRIC_CALL_SECONDS, name, seconds);
}

RpcService api_service(Api *api)
{
    return (RpcService){
        .methods = methods,
        .context = api,
        .authorize = authorize,
        .is_healthy = is_healthy,
        .observe = observe,
        .stall_ms = api->config.stall_ms,
        .buffer_bytes = memory_shares(api->config.limits.buffer_mib).grpc,
    };
}
