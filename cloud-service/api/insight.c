/* InsightService. */
#include "api/handlers.h"
#include "base/fault.h"
#include "message/message.h"
#include "store/audit.h"
#include "store/history.h"
#include "store/overview.h"
#include "store/queue.h"
#include "store/spend.h"
#include "store/step_tools.h"

void *api_get_caller(RpcExchange *exchange, const void *message G_GNUC_UNUSED, GError **error)
{
    bool is_paused;
    if (!store_read_queue_paused(&is_paused, call_store(exchange), error))
        return NULL;
    const GPtrArray *models = call_api(exchange)->config.models;
    GPtrArray *names = arena_list(exchange->arena);
    for (guint i = 0; i < models->len; i++)
        g_ptr_array_add(names, (char *)llm_model(models->pdata[i]));

    const Caller *caller = exchange->caller;
    Pb__GetCallerResponse *response =
        message_new(exchange->arena, &pb__get_caller_response__descriptor);
    response->name = caller->name;
    response->project = caller->project;
    response->queue_paused = is_paused;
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

static void *get_spend(RpcExchange *exchange, const void *message, GError **error)
{
    return store_get_spend(call_store(exchange), call_viewer(exchange), exchange->arena, message,
                           error);
}

void *api_get_spend(RpcExchange *exchange, const void *message, GError **error)
{
    return call_read(exchange, get_spend, message, error);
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

    /* The entry goes first, so that no prompt reaches a model without one. */
    Viewer viewer = call_viewer(exchange);
    AuditEntry entry = {viewer.project, viewer.name, "task.ask_again", request->task_id,
                        arena_printf(exchange->arena, "step %d", request->step_index)};
    if (!store_audit(call_store(exchange), entry, error))
        return NULL;
    response->plan = api_plan(exchange, question, error);
    if (!response->plan)
        return NULL;
    g_autoptr(GError) cause = NULL;
    if (!store_add_spend(call_store(exchange), viewer, response->plan, &cause))
        g_warning("cannot count the tokens of an AskAgain: %s", cause->message);
    return response;
}
