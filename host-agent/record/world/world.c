#include "world/world.h"

#include "message/message.h"

#include <string.h>

#define KIND(name) PB__REPORT_REQUEST__EVENT_##name

World *world_new(Arena *arena, const char *task_id)
{
    World *world = ARENA_NEW(arena, World, 1);
    *world = (World){.arena = arena,
                     .task_id = arena_strdup(arena, task_id),
                     .goal = "",
                     .events = arena_list(arena)};
    return world;
}

WorldEvent *world_append(World *world, const WorldEvent *event)
{
    Arena *arena = world->arena;
    WorldEvent *copy = ARENA_NEW(arena, WorldEvent, 1);
    *copy = (WorldEvent){
        .step_index = event->step_index,
        .action = arena_strdup(arena, event->action),
        .arguments = json_doc_adopt(arena, json_is_object(event->arguments)
                                               ? json_deep_copy(event->arguments)
                                               : json_object()),
        .page = world->page,
        .scene_summary = arena_strdup(arena, event->scene_summary),
        .rationale = arena_strdup(arena, event->rationale),
        .thinking = arena_strdup(arena, event->thinking),
        .purpose = arena_strdup(arena, event->purpose),
        .expected_outcome = arena_strdup(arena, event->expected_outcome),
        .source = event->source,
        .skill = event->skill ? message_copy(arena, &event->skill->base) : NULL,
        .flow = event->flow ? message_copy(arena, &event->flow->base) : NULL,
    };
    g_ptr_array_add(world->events, copy);
    return copy;
}

static void count_model_call(World *world, const Pb__Usage *usage)
{
    world->model_calls++;
    world->tokens += usage ? (guint64)usage->input_tokens + usage->output_tokens : 0;
}

static void apply_decision(World *world, const Pb__PlannerDecisionRecord *decision)
{
    g_autoptr(Arena) scratch = arena_new();
    const char *arguments = decision->arguments_json;
    world->page = arena_strdup(world->arena, decision->page);
    world_append(world,
                 &(WorldEvent){
                     .step_index = decision->step_index,
                     .action = decision->tool_name,
                     .arguments = json_doc_parse(scratch, arguments, strlen(arguments), NULL),
                     .scene_summary = decision->scene_summary,
                     .rationale = decision->rationale,
                     .thinking = decision->thinking,
                     .purpose = decision->purpose,
                     .expected_outcome = decision->expected_outcome,
                     /* Before there were skills, decisions named no source. */
                     .source = decision->source ? decision->source : PB__SOURCE__SOURCE_MODEL,
                     .skill = decision->skill,
                     .flow = decision->flow,
                 });
    if (world_last_event(world)->source == PB__SOURCE__SOURCE_MODEL)
        count_model_call(world, decision->usage);
}

/* Results and verdicts are nearly always about the newest steps. */
static WorldEvent *find_step(const World *world, int step_index)
{
    for (guint i = world->events->len; i > 0; i--) {
        WorldEvent *event = world->events->pdata[i - 1];
        if (event->step_index == step_index)
            return event;
    }
    return NULL;
}

static const Pb__ApprovalRequest *copy_without_screen(Arena *arena,
                                                      const Pb__ApprovalRequest *request)
{
    Pb__ApprovalRequest brief = *request;
    brief.screen = NULL;
    return message_copy(arena, &brief.base);
}

void world_apply(World *world, const Event *event)
{
    WorldEvent *step = NULL;
    switch (event->event_case) {
    case KIND(TASK_STARTED):
        world->goal = arena_strdup(world->arena, event->task_started->goal);
        world->allow = *event->task_started->allow
                           ? arena_strdup(world->arena, event->task_started->allow)
                           : NULL;
        world->history = event->task_started->history;
        break;
    case KIND(DECISION):
        apply_decision(world, event->decision);
        break;
    case KIND(MODEL_MISS):
        count_model_call(world, event->model_miss->usage);
        break;
    case KIND(APPROVAL_REQUEST):
        if ((step = find_step(world, event->approval_request->step_index)))
            step->approval_request = copy_without_screen(world->arena, event->approval_request);
        break;
    case KIND(APPROVAL_ANSWER):
        if ((step = find_step(world, event->approval_answer->step_index)))
            step->approval_answer = message_copy(world->arena, &event->approval_answer->base);
        break;
    case KIND(STEP_RESULT):
        if ((step = find_step(world, event->step_result->step_index)))
            step->result = message_copy(world->arena, &event->step_result->base);
        break;
    case KIND(STEP_VERDICT):
        if ((step = find_step(world, event->step_verdict->step_index)))
            step->verdict = message_copy(world->arena, &event->step_verdict->base);
        break;
    case KIND(TASK_FINISHED):
        world->ending = message_copy(world->arena, &event->task_finished->base);
        break;
    default:
        break;
    }
}

const WorldEvent *world_last_event(const World *world)
{
    return world->events->len > 0 ? world->events->pdata[world->events->len - 1] : NULL;
}

const char *world_describe_action(Arena *arena, const WorldEvent *event)
{
    GString *text = g_string_append(arena_string(arena), event->action);
    if (json_object_size(event->arguments) > 0)
        g_string_append_printf(text, " %s", json_doc_dump(arena, event->arguments));
    if (event->result && event->result->target_label)
        g_string_append_printf(text, " on %s", event->result->target_label);
    return text->str;
}
