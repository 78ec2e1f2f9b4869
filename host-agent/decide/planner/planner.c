#include "planner/planner.h"

#include "base/fault.h"
#include "base/retry.h"
#include "message/message.h"

/* Asking is safe to repeat, since it touches no device. A cloud that is busy with others' requests
 * is waited for as long as a model would be. */
static Pb__PlanResponse *ask_cloud(const Planner *planner, Arena *arena,
                                   const Pb__PlanRequest *question, Deadline outer, GError **error)
{
    Pb__PlanRequest request = *question;
    request.model = planner->model ? planner->model : "";
    Retry retry = {.first_ms = 100, .longest_ms = 1000};
    const Deadline deadline = deadline_within(outer, planner->timeout_ms);
    Deadline patience = deadline;
    for (bool was_down = false;;) {
        g_autoptr(GError) cause = NULL;
        Pb__PlanResponse *response =
            CLOUD_CALL(planner->cloud, arena, Plan, plan, &request, deadline, &cause);
        if (response)
            return response;
        if (fault_is(cause, FAULT_DEADLINE_EXCEEDED))
            return FAULT_NULL(error, FAULT_UNAVAILABLE,
                              "%s; raise AI_PLANNER_TIMEOUT_SECONDS on this host and on the cloud",
                              cause->message);
        bool is_down = fault_is(cause, FAULT_UNAVAILABLE);
        if (is_down && !was_down)
            g_message("the cloud is unavailable; trying for up to %" G_GINT64_FORMAT " seconds",
                      planner->patience_ms / 1000);
        patience = is_down ? deadline_within(patience, planner->patience_ms) : deadline;
        was_down = is_down;
        if (!(is_down || fault_is(cause, FAULT_RESOURCE_EXHAUSTED)) ||
            !retry_wait(&retry, patience, RETRY_BY_POLICY)) {
            fault_pass(error, &cause);
            return NULL;
        }
    }
}

Pb__PlanResponse *planner_ask(const Planner *planner, Arena *arena, const Pb__PlanRequest *request,
                              Deadline deadline, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Pb__PlanResponse *response = planner->llm
                                     ? llm_plan(planner->llm, arena, request, deadline, &cause)
                                     : ask_cloud(planner, arena, request, deadline, &cause);
    if (!response && deadline_check(deadline, error)) {
        g_set_error(error, fault_quark(), FAULT_UNAVAILABLE, "%s", cause->message);
        fault_set_reason(error, PLANNER_REASON_UNUSABLE);
    }
    return response;
}

bool planner_probe(const Planner *planner, Deadline deadline, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__Tool *tool = message_new(arena, &pb__tool__descriptor);
    tool->name = "ready";
    tool->description = "Says that you are ready.";
    tool->input_schema_json = "{\"type\":\"object\",\"properties\":{}}";
    Pb__PlanRequest *request = message_new(arena, &pb__plan_request__descriptor);
    request->user_prompt = "Call the tool ready.";
    request->tools = &tool;
    request->n_tools = 1;
    return planner_ask(planner, arena, request, deadline, error) != NULL;
}
