/* InsightService. */
#include "api/handlers.h"
#include "base/fault.h"
#include "message/message.h"
#include "store/history.h"
#include "store/overview.h"
#include "store/step_tools.h"

void *api_get_caller(RpcExchange *exchange, const void *message G_GNUC_UNUSED,
                     GError **error G_GNUC_UNUSED)
{
    const GPtrArray *models = call_api(exchange)->config.models;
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

static void *get_overview(RpcExchange *exchange, const void *message, GError **error)
{
    return store_get_overview(call_store(exchange), call_viewer(exchange), exchange->arena, message,
                              error);
}

void *api_get_overview(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, get_overview, message, error);
}

/* Fails if the screenshot is missing, since the answer without it would not be comparable. */
static bool attach_screenshot(Pb__PlanRequest *question, RpcExchange *exchange,
                              const Pb__PlannerDecisionRecord *stored, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const Pb__StepScreenshot *screenshot =
        store_get_screenshot(call_store(exchange), call_viewer(exchange), exchange->arena,
                             stored->task_id, stored->step_index, &cause);
    if (fault_is(cause, FAULT_NOT_FOUND))
        return FAULT(error, FAULT_FAILED_PRECONDITION,
                     "the model saw a screenshot at this step, and its host has not reported it, "
                     "or retention has deleted it");
    if (!screenshot)
        return fault_pass(error, &cause);
    question->image = screenshot->image;
    return true;
}

static const char *explain_missing_prompt(Pb__Source source)
{
    if (source == PB__SOURCE__SOURCE_SKILL)
        return "a skill replayed it";
    if (source == PB__SOURCE__SOURCE_FLOW)
        return "a person wrote it in a flow";
    return "its host reported none";
}

static Pb__PlanRequest *build_question(Pb__AskAgainResponse *response, RpcExchange *exchange,
                                       const Pb__AskAgainRequest *request, GError **error)
{
    const Pb__PlannerDecisionRecord *stored = response->stored;
    if (!request->user_prompt && !*stored->user_prompt)
        return FAULT_NULL(error, FAULT_FAILED_PRECONDITION,
                          "step %d has no prompt, since %s; give a user_prompt", stored->step_index,
                          explain_missing_prompt(stored->source));
    bool is_inferred = false;
    const Pb__StepTools *tools =
        store_get_step_tools(&is_inferred, call_store(exchange), call_viewer(exchange),
                             exchange->arena, stored->task_id, stored->step_index, error);
    if (!tools)
        return NULL;
    response->tools_inferred = is_inferred;

    Pb__PlanRequest *question = message_new(exchange->arena, &pb__plan_request__descriptor);
    question->system_prompt =
        request->system_prompt ? request->system_prompt : stored->system_prompt;
    question->user_prompt = request->user_prompt ? request->user_prompt : stored->user_prompt;
    question->n_tools = tools->n_tools;
    question->tools = tools->tools;
    question->model = request->model;
    if (stored->saw_screenshot && !attach_screenshot(question, exchange, stored, error))
        return NULL;
    return question;
}

void *api_ask_again(RpcExchange *exchange, const void *message, GError **error)
{
    const Pb__AskAgainRequest *request = message;
    if (!call_get_task(exchange, request->task_id, error))
        return NULL;
    Pb__AskAgainResponse *response =
        message_new(exchange->arena, &pb__ask_again_response__descriptor);
    response->stored =
        store_get_decision(call_store(exchange), call_viewer(exchange), exchange->arena,
                           request->task_id, request->step_index, error);
    if (!response->stored)
        return NULL;
    const Pb__PlanRequest *question = build_question(response, exchange, request, error);
    if (!question)
        return NULL;
    response->plan = api_plan(exchange, question, error);
    return response->plan ? response : NULL;
}
