/* SuiteService. */
#include "api/handlers.h"
#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "store/suite_runs.h"

#include <string.h>

enum { MOST_EARLIER_TASKS = 32, LAST_POSITION = 100000, LONGEST_PATH = 4096 };

static bool check_name(const char *field, const char *name, GError **error)
{
    if (!*name || strlen(name) > EVENT_LONGEST_NAME)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s must be 1 to %d bytes", field,
                     EVENT_LONGEST_NAME);
    return true;
}

static bool check_optional_id(const char *field, const char *id, GError **error)
{
    return !*id || event_check_id_field(field, id, error);
}

static bool check_case(const Pb__CaseResult *result, GError **error)
{
    if (result->position < 1 || result->position > LAST_POSITION)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "position must be 1 to %d", LAST_POSITION);
    if (!result->outcome ||
        !protobuf_c_enum_descriptor_get_value(&pb__case_outcome__descriptor, result->outcome))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "outcome must be one that this version knows");
    if (result->failed_step < 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "failed_step must not be negative");
    if (strlen(result->file) > LONGEST_PATH)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "file must be at most %d bytes", LONGEST_PATH);
    if (result->n_earlier_task_ids > MOST_EARLIER_TASKS)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "earlier_task_ids must be at most %d",
                     MOST_EARLIER_TASKS);
    for (size_t i = 0; i < result->n_earlier_task_ids; i++) {
        if (!event_check_id_field("earlier_task_ids", result->earlier_task_ids[i], error))
            return false;
    }
    return check_name("name", result->name, error) &&
           check_optional_id("task_id", result->task_id, error) &&
           check_optional_id("variant", result->variant, error) &&
           check_optional_id("device", result->device, error);
}

static bool check_put(const Pb__PutSuiteRunRequest *request, GError **error)
{
    const Pb__SuiteRun *run = request->run;
    if (!run)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "run is required");
    if (!event_check_id_field("run.run_id", run->run_id, error))
        return false;
    if (!check_name("run.suite", run->suite, error))
        return false;
    if (!timestamp_is_valid(run->started_at) || !timestamp_is_valid(run->finished_at))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "started_at and finished_at must be within the years 1 to 9999");
    if (request->n_cases > EVENT_MOST_CASES)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "cases must be at most %d; send the rest in another call", EVENT_MOST_CASES);
    for (size_t i = 0; i < request->n_cases; i++) {
        if (!check_case(request->cases[i], error)) {
            g_prefix_error(error, "cases[%zu].", i);
            return false;
        }
    }
    return true;
}

void *api_put_suite_run(RpcExchange *exchange, const void *message, GError **error)
{
    if (!check_put(message, error))
        return NULL;
    Pb__PutSuiteRunResponse *response =
        message_new(exchange->arena, &pb__put_suite_run_response__descriptor);
    response->run = store_put_suite_run(call_store(exchange), call_viewer(exchange),
                                        exchange->arena, message, error);
    return response->run ? response : NULL;
}

static void *list_suite_runs(RpcExchange *exchange, const void *message, GError **error)
{
    return store_list_suite_runs(call_store(exchange), call_viewer(exchange), exchange->arena,
                                 message, error);
}

void *api_list_suite_runs(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_suite_runs, message, error);
}

void *api_get_suite_run(RpcExchange *exchange, const void *message, GError **error)
{
    const char *run_id = ((const Pb__GetSuiteRunRequest *)message)->run_id;
    if (!event_check_id_field("run_id", run_id, error))
        return NULL;
    Pb__GetSuiteRunResponse *response =
        message_new(exchange->arena, &pb__get_suite_run_response__descriptor);
    response->run = store_get_suite_run(call_store(exchange), call_viewer(exchange),
                                        exchange->arena, run_id, error);
    return response->run ? response : NULL;
}

static void *list_case_results(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__ListCaseResultsRequest *request = message;
    if (!*request->run_id && !*request->suite)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "run_id or suite is required");
    return store_list_case_results(call_store(exchange), call_viewer(exchange), exchange->arena,
                                   request, error);
}

void *api_list_case_results(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, list_case_results, message, error);
}

void *api_delete_suite_run(RpcExchange *exchange, const void *message, GError **error)
{
    const char *run_id = ((const Pb__DeleteSuiteRunRequest *)message)->run_id;
    if (!event_check_id_field("run_id", run_id, error))
        return NULL;
    if (!store_delete_suite_run(call_store(exchange), call_viewer(exchange), run_id, error))
        return NULL;
    return message_new(exchange->arena, &pb__delete_suite_run_response__descriptor);
}
