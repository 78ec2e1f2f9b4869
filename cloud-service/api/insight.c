/* InsightService. */
#include "api/handlers.h"
#include "base/fault.h"
#include "message/message.h"
#include "store/history.h"
#include "store/offer.h"
#include "store/overview.h"

void *api_get_caller(RpcExchange *exchange, const void *message G_GNUC_UNUSED,
                     GError **error G_GNUC_UNUSED)
{
    const GPtrArray *models = call_api(exchange)->parts.models;
    GPtrArray *names = arena_list(exchange->arena);
    for (guint i = 0; i < models->len; i++)
        g_ptr_array_add(names, (char *)llm_model(models->pdata[i]));

    const Caller *caller = exchange->caller;
    Pb__GetCallerResponse *response =
        message_new(exchange->arena, &pb__get_caller_response__descriptor);
    response->name = caller->name;
    response->role = access_role_names[g_bit_nth_lsf(caller->role, -1)];
    MESSAGE_SET_LIST(response, models, names);
    return response;
}

void *api_get_overview(RpcExchange *exchange, const void *message, GError **error)
{
    return store_get_overview(call_store(exchange), exchange->arena, message, error);
}

/* Asking without the picture would be another question, passed off as the same. */
static bool attach_screenshot(Pb__PlanRequest *question, RpcExchange *exchange,
                              const Pb__PlannerDecisionRecord *stored, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const Pb__StepScreenshot *screenshot = store_get_screenshot(
        call_store(exchange), exchange->arena, stored->task_id, stored->step_index, &cause);
    if (fault_is(cause, FAULT_NOT_FOUND))
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "the model saw a screenshot at this step, and its host has not reported it");
    question->image = screenshot ? screenshot->image : NULL;
    return screenshot || fault_pass(error, &cause);
}

static Pb__PlanRequest *pose(Pb__AskAgainResponse *response, RpcExchange *exchange,
                             const Pb__AskAgainRequest *request, GError **error)
{
    const Pb__PlannerDecisionRecord *stored = response->stored;
    if (!request->user_prompt && !*stored->user_prompt)
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION,
                          "step %d has no prompt, since %s; give a user_prompt", stored->step_index,
                          stored->source == PB__SOURCE__SOURCE_SKILL ? "a skill replayed it"
                                                                     : "its host reported none");
    bool is_inferred = false;
    const Pb__StepTools *offer =
        store_get_offer(&is_inferred, call_store(exchange), exchange->arena, stored->task_id,
                        stored->step_index, error);
    if (!offer)
        return NULL;
    response->tools_inferred = is_inferred;

    Pb__PlanRequest *question = message_new(exchange->arena, &pb__plan_request__descriptor);
    question->system_prompt =
        request->system_prompt ? request->system_prompt : stored->system_prompt;
    question->user_prompt = request->user_prompt ? request->user_prompt : stored->user_prompt;
    question->n_tools = offer->n_tools;
    question->tools = offer->tools;
    question->model = request->model;
    return !stored->saw_screenshot || attach_screenshot(question, exchange, stored, error)
               ? question
               : NULL;
}

void *api_ask_again(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__AskAgainRequest *request = message;
    if (!call_readable_task(exchange, exchange->arena, request->task_id, error))
        return NULL;
    Pb__AskAgainResponse *response =
        message_new(exchange->arena, &pb__ask_again_response__descriptor);
    response->stored = store_get_decision(call_store(exchange), exchange->arena, request->task_id,
                                          request->step_index, error);
    const Pb__PlanRequest *question =
        response->stored ? pose(response, exchange, request, error) : NULL;
    response->plan = question ? api_plan(exchange, question, error) : NULL;
    return response->plan ? response : NULL;
}
