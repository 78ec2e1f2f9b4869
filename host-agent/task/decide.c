/* A step that the model decides: from the screen to a journalled decision. */
#include "base/fault.h"
#include "flow/offer.h"
#include "message/message.h"
#include "planner/compact_prompt.h"
#include "planner/prompt.h"
#include "task/follow.h"

#include <string.h>

static void offer_device_tools(Pb__PlanRequest *request, Run *run, ScreenKind kind)
{
    bool with_picture = request->image != NULL;
    Pb__PlanRequest **toolset = &run->toolsets[kind][with_picture];
    if (!*toolset) {
        *toolset = message_new(run->arena, &pb__plan_request__descriptor);
        tool_offer(*toolset, run->arena, kind, with_picture);
    }
    request->tools = (*toolset)->tools;
    request->n_tools = (*toolset)->n_tools;
}

static Pb__PlanRequest *make_request(Run *run, const Step *step)
{
    const Snapshot *snapshot = step->snapshot;
    Pb__PlanRequest *request = message_new(step->arena, &pb__plan_request__descriptor);
    request->image = snapshot && snapshot->is_for_model ? snapshot->for_model : NULL;
    const Situation situation = {
        .world = run->world,
        .screen = device_screen(run->device),
        .note_action = tool_name_with(TOOL_KEEPS_NOTE),
        .change = run->change->len > 0 ? run->change->str : NULL,
        .complaint = step->complaint,
        .briefing = run->briefing,
        .offers = run->offers ? offer_describe(step->arena, run->offers) : NULL,
        .only_allow = run_is_in_scope(run) ? NULL : run->task->scope,
        .picture_width = request->image ? snapshot->width : 0,
        .picture_height = request->image ? snapshot->height : 0,
    };
    request->system_prompt = prompt_system();
    request->user_prompt = prompt_user(step->arena, &situation);
    offer_device_tools(request, run, situation.screen->kind);
    if (run->offers)
        offer_add_tool(request, step->arena, run->offers);
    if (run->planner->uses_compact_prompt)
        compact_prompt_apply(request, step->arena, &situation);
    return request;
}

/* NULL if they are the same as the last time. */
static ProtobufCMessage *tools_record(Run *run, const Step *step, const Pb__PlanRequest *request)
{
    GString *offered = arena_string(step->arena);
    for (size_t i = 0; i < request->n_tools; i++)
        g_string_append_printf(offered, "%s%s", request->tools[i]->name,
                               request->tools[i]->input_schema_json);
    if (g_strcmp0(offered->str, run->tools) == 0)
        return NULL;
    run->tools = arena_strdup(run->arena, offered->str);

    Pb__StepTools *record = message_new(step->arena, &pb__step_tools__descriptor);
    record->task_id = run->world->task_id;
    record->step_index = step->index;
    record->n_tools = request->n_tools;
    record->tools = request->tools;
    return &record->base;
}

static ProtobufCMessage *decision_record(const Run *run, const Step *step,
                                         const Pb__PlanRequest *request,
                                         const Pb__PlanResponse *plan)
{
    Pb__PlannerDecisionRecord *record = step_decision(run, step);
    record->system_prompt = request->system_prompt;
    record->user_prompt = request->user_prompt;
    record->saw_screenshot = request->image != NULL;
    record->rationale = plan->rationale;
    record->thinking = plan->thinking;
    record->model = plan->model;
    record->usage = plan->usage;
    record->latency_ms = plan->latency_ms;
    record->forced = plan->forced;
    return &record->base;
}

/* False if the plan has no call. */
static bool take_call(const Run *run, Step *step, const Pb__PlanResponse *plan)
{
    step->source = PB__SOURCE__SOURCE_MODEL;
    step->tool = plan->tool_name;
    step->arguments =
        json_doc_parse(step->arena, plan->arguments_json, strlen(plan->arguments_json), NULL);
    step->purpose = plan->purpose;
    step->expected_outcome = plan->expected_outcome;
    step->skill = follow_name_choice(run, step);
    return *step->tool && json_is_object(step->arguments);
}

bool step_decide(Run *run, Step *step, GError **error)
{
    const Pb__PlanRequest *request = make_request(run, step);
    const Pb__PlanResponse *plan =
        planner_ask(run->planner, step->arena, request, run->deadline, error);
    snapshot_finish(step->snapshot);
    run->briefing = NULL;
    if (!plan)
        return false;

    GPtrArray *records = arena_list(step->arena);
    bool has_call = take_call(run, step, plan);
    if (has_call)
        g_ptr_array_add(records, step_take_verdict(run, step));
    for (size_t i = 0; i < plan->n_misses; i++) {
        plan->misses[i]->task_id = run->world->task_id;
        plan->misses[i]->step_index = step->index;
        g_ptr_array_add(records, plan->misses[i]);
    }
    if (has_call) {
        g_ptr_array_add(records, tools_record(run, step, request));
        g_ptr_array_add(records, decision_record(run, step, request, plan));
    }
    g_ptr_array_add(records, step_screenshot(run, step));

    return recorder_write(run->recorder, (ProtobufCMessage **)records->pdata, records->len,
                          error) &&
           (has_call || (deadline_check(run->deadline, error) &&
                         FAULT(error, FAULT_UNAVAILABLE, "%s",
                               plan->failure ? plan->failure : "the planner gave no tool call")));
}
