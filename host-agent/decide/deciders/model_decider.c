#include "deciders/model_decider.h"

#include "base/fault.h"
#include "deciders/progress.h"
#include "flow/skill_offer.h"
#include "message/message.h"
#include "planner/compact_prompt.h"
#include "planner/prompt.h"
#include "screen_diff/screen_diff.h"
#include "task/step_screenshot.h"
#include "task/task_limits.h"
#include "tools/catalog.h"
#include "tools/schema.h"

#include <string.h>

enum { USEFUL_ELEMENTS = 3 }; /* a list with fewer labelled ones says next to nothing */

static const char resume_briefing[] =
    "This task was cut off, and is now resumed. The app may have started afresh, so judge from the "
    "screen what has been done.";

typedef struct {
    Decider base;
    ModelOptions options;
    Progress *progress;
    bool has_asked;
    const char *last_tools; /* the names and schemas of those that the model was last offered */
    /* The device's tools, described once for each kind of screen, without a picture and with. */
    Pb__PlanRequest *toolsets[SCREEN_WEB + 1][2];
} ModelDecider;

static bool list_is_useful(const Screen *screen)
{
    int labelled = 0;
    for (int i = 0; i < screen->count; i++) {
        if (screen->elements[i].role == ROLE_CANVAS)
            return false;
        labelled += screen->elements[i].label != NULL;
    }
    return labelled >= USEFUL_ELEMENTS;
}

static bool wants_picture(Vision vision, const Screen *screen)
{
    return vision == VISION_ALWAYS || (vision == VISION_AUTO && !list_is_useful(screen));
}

/* NULL if the model is shown none. */
static Pb__Image *picture_of(const Step *step)
{
    return step->picture_width > 0 ? step->screenshot->for_model : NULL;
}

/* A text that is the same whenever the model sees the same. The picture is part of it, because the
 * list can stay the same while the screen changes. */
static const char *describe_view(const Run *run, const Step *step)
{
    const char *list = screen_diff_stable_view(step->arena, run_screen(run));
    if (!picture_of(step))
        return list;
    return arena_printf(step->arena, "%s%s", list,
                        screenshot_digest(step->arena, step->screenshot));
}

static void offer_device_tools(Pb__PlanRequest *request, ModelDecider *model, const Run *run)
{
    const ScreenKind kind = run_screen(run)->kind;
    const bool with_picture = request->image != NULL;
    Pb__PlanRequest **toolset = &model->toolsets[kind][with_picture];
    if (!*toolset) {
        *toolset = message_new(run->arena, &pb__plan_request__descriptor);
        tool_offer(*toolset, run->arena, kind, with_picture,
                   upload_files_names(run->arena, run->resources->device_settings.files));
    }
    request->tools = (*toolset)->tools;
    request->n_tools = (*toolset)->n_tools;
}

static Pb__PlanRequest *make_request(ModelDecider *model, const Run *run, const Step *step,
                                     const char *progress_problem)
{
    const GPtrArray *offers = step->hints.offers;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    Situation situation = {
        .world = run->world,
        .screen = run_screen(run),
        .now = now,
        .steps_left = limits_steps_left(run),
        .change = run->last_change->len > 0 ? run->last_change->str : NULL,
        .complaint = progress_problem,
        .briefing = step->hints.briefing,
        .offers = offers ? offer_describe(step->arena, offers) : NULL,
        .only_allow = run_is_in_scope(run) ? NULL : run->spec->scope,
        .confirms_irreversible = confirm_list_has_irreversible(run->spec->confirm),
    };
    if (run->is_resumed && !model->has_asked)
        situation.briefing = resume_briefing;

    Pb__PlanRequest *request = message_new(step->arena, &pb__plan_request__descriptor);
    request->image = picture_of(step);
    if (request->image) {
        situation.picture_width = step->screenshot->width;
        situation.picture_height = step->screenshot->height;
    }
    request->system_prompt = prompt_system();
    request->user_prompt = prompt_user(step->arena, &situation);
    offer_device_tools(request, model, run);
    if (offers)
        offer_add_tool(request, step->arena, offers);
    if (model->options.planner->uses_compact_prompt)
        compact_prompt_apply(request, step->arena, &situation);
    return request;
}

/* The tools are recorded only when they differ from those of the step before. */
static void record_tools(ModelDecider *model, const Run *run, Step *step,
                         const Pb__PlanRequest *request)
{
    GString *tools = arena_string(step->arena);
    for (size_t i = 0; i < request->n_tools; i++)
        g_string_append_printf(tools, "%s%s", request->tools[i]->name,
                               request->tools[i]->input_schema_json);
    if (g_strcmp0(tools->str, model->last_tools) == 0)
        return;
    model->last_tools = arena_strdup(run->arena, tools->str);

    Pb__StepTools *record = message_new(step->arena, &pb__step_tools__descriptor);
    record->task_id = run->world->task_id;
    record->step_index = step->index;
    record->n_tools = request->n_tools;
    record->tools = request->tools;
    g_ptr_array_add(step->records, record);
}

/* The replies that held no usable call. */
static void record_misses(const Run *run, Step *step, const Pb__PlanResponse *plan)
{
    for (size_t i = 0; i < plan->n_misses; i++) {
        plan->misses[i]->task_id = run->world->task_id;
        plan->misses[i]->step_index = step->index;
        g_ptr_array_add(step->records, plan->misses[i]);
    }
}

static void fill_decision(Pb__PlannerDecisionRecord *decision, const Pb__PlanRequest *request,
                          const Pb__PlanResponse *plan)
{
    decision->source = PB__SOURCE__SOURCE_MODEL;
    decision->system_prompt = request->system_prompt;
    decision->user_prompt = request->user_prompt;
    decision->saw_screenshot = request->image != NULL;
    decision->tool_name = plan->tool_name;
    decision->purpose = plan->purpose;
    decision->expected_outcome = plan->expected_outcome;
    decision->rationale = plan->rationale;
    decision->thinking = plan->thinking;
    decision->model = plan->model;
    decision->usage = plan->usage;
    decision->latency_ms = plan->latency_ms;
    decision->forced = plan->forced;
}

bool model_decider_consult(const Planner *planner, const Run *run, Step *step,
                           const Pb__PlanRequest *request, GError **error)
{
    const Pb__PlanResponse *plan = planner_ask(planner, step->arena, request, run->deadline, error);
    screenshot_finish(step->screenshot);
    if (!plan)
        return false;

    record_misses(run, step, plan);
    step->arguments =
        json_doc_parse(step->arena, plan->arguments_json, strlen(plan->arguments_json), NULL);
    if (!*plan->tool_name || !json_is_object(step->arguments)) {
        if (!deadline_check(run->deadline, error))
            return false;
        return FAULT(error, FAULT_UNAVAILABLE, "%s",
                     plan->failure ? plan->failure : "the planner gave no tool call");
    }
    fill_decision(step->decision, request, plan);
    return true;
}

static bool ask(ModelDecider *model, const Run *run, Step *step, const char *progress_problem,
                GError **error)
{
    const Pb__PlanRequest *request = make_request(model, run, step, progress_problem);
    model->has_asked = true;
    if (!model_decider_consult(model->options.planner, run, step, request, error))
        return false;
    record_tools(model, run, step, request);
    return true;
}

static bool decide(Decider *decider, const Run *run, Step *step, GError **error)
{
    ModelDecider *model = (ModelDecider *)decider;
    step_screenshot_start(run, step, wants_picture(model->options.vision, run_screen(run)));

    const ProgressState state = progress_see(model->progress, describe_view(run, step));
    const char *problem = NULL;
    if (state != PROGRESS_FINE)
        problem = progress_describe_problem(step->arena, model->progress);
    if (state == PROGRESS_STUCK) {
        step->failure =
            arena_printf(step->arena, "stopped in a loop with no progress: %s", problem);
        return true;
    }
    return ask(model, run, step, problem, error);
}

static bool observe(Decider *decider, const Run *run G_GNUC_UNUSED, Step *step,
                    GError **error G_GNUC_UNUSED)
{
    ModelDecider *model = (ModelDecider *)decider;
    const WorldEvent action = {
        .action = step->decision->tool_name,
        .arguments = step->arguments,
        .result = step->result,
    };
    if (!tool_has(action.action, TOOL_WAITS))
        progress_act(model->progress, world_describe_action(step->arena, &action));
    return true;
}

Decider *model_decider_new(Arena *arena, ModelOptions options)
{
    ModelDecider *model = ARENA_NEW(arena, ModelDecider, 1);
    model->base = (Decider){.decide = decide, .observe = observe};
    model->options = options;
    model->progress = progress_new(arena);
    return &model->base;
}
