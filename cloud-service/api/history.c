/* The calls that only read. */
#include "store/history.h"
#include "api/handlers.h"
#include "message/message.h"
#include "store/audit.h"
#include "store/hosts.h"
#include "store/search.h"
#include "store/waiting.h"

void *api_get_task(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__GetTaskRequest *request = message;
    Pb__GetTaskResponse *response =
        message_new(exchange->arena, &pb__get_task_response__descriptor);
    response->task = call_get_task(exchange, request->task_id, error);
    if (!response->task)
        return NULL;
    if (!store_explain_waiting(call_store(exchange), call_viewer(exchange), exchange->arena,
                               &response->task, 1, error))
        return NULL;
    return response;
}

static void *list_tasks(RpcExchange *exchange, const void *message, GError **error)
{
    Store *store = call_store(exchange);
    Viewer viewer = call_viewer(exchange);
    Pb__ListTasksResponse *response =
        store_list_tasks(store, viewer, exchange->arena, message, error);
    if (!response)
        return NULL;
    if (!store_explain_waiting(store, viewer, exchange->arena, response->tasks, response->n_tasks,
                               error))
        return NULL;
    return response;
}

void *api_list_tasks(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_tasks, message, error);
}

static void *list_decisions(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__ListDecisionsRequest *request = message;
    const Pb__Task *task = call_get_task(exchange, request->task_id, error);
    if (!task)
        return NULL;
    Pb__ListDecisionsResponse *response = store_list_decisions(
        call_store(exchange), call_viewer(exchange), exchange->arena, request, error);
    if (response)
        response->history = task->history;
    return response;
}

void *api_list_decisions(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_decisions, message, error);
}

static void *list_model_misses(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__ListModelMissesRequest *request = message;
    if (!call_get_task(exchange, request->task_id, error))
        return NULL;
    return store_list_model_misses(call_store(exchange), call_viewer(exchange), exchange->arena,
                                   request, error);
}

void *api_list_model_misses(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_model_misses, message, error);
}

static void *get_screenshot(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__GetScreenshotRequest *request = message;
    if (!call_get_task(exchange, request->task_id, error))
        return NULL;
    Pb__GetScreenshotResponse *response =
        message_new(exchange->arena, &pb__get_screenshot_response__descriptor);
    response->screenshot =
        store_get_screenshot(call_store(exchange), call_viewer(exchange), exchange->arena,
                             request->task_id, request->step_index, error);
    return response->screenshot ? response : NULL;
}

void *api_get_screenshot(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, get_screenshot, message, error);
}

static void *get_flow_report(RpcExchange *exchange, const void *message, GError **error)
{
    const char *task_id = ((const Pb__GetFlowReportRequest *)message)->task_id;
    if (!call_get_task(exchange, task_id, error))
        return NULL;
    Pb__GetFlowReportResponse *response =
        message_new(exchange->arena, &pb__get_flow_report_response__descriptor);
    response->report = store_get_flow_report(call_store(exchange), call_viewer(exchange),
                                             exchange->arena, task_id, error);
    return response->report ? response : NULL;
}

void *api_get_flow_report(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, get_flow_report, message, error);
}

static void *search_decisions(RpcExchange *exchange, const void *message, GError **error)
{
    return store_search_decisions(call_store(exchange), call_viewer(exchange), exchange->arena,
                                  message, error);
}

void *api_search_decisions(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, search_decisions, message, error);
}

static void *list_hosts(RpcExchange *exchange, const void *message, GError **error)
{
    return store_list_hosts(call_store(exchange), call_viewer(exchange), exchange->arena, message,
                            error);
}

void *api_list_hosts(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_hosts, message, error);
}

static void *list_audit_events(RpcExchange *exchange, const void *message, GError **error)
{
    return store_list_audit_events(call_store(exchange), call_viewer(exchange), exchange->arena,
                                   message, error);
}

void *api_list_audit_events(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_audit_events, message, error);
}
