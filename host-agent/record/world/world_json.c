/* The JSON of `run --json` and `show --json`. Programs depend on every key. */
#include "message/message.h"
#include "world/world.h"

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_doc_string(text));
}

static json_t *approval_to_json(Arena *arena, const WorldEvent *event)
{
    if (!event->approval_request)
        return json_null();
    const Pb__ApprovalAnswer *answer = event->approval_answer;
    json_t *approval = json_object();
    set_text(approval, "action", event->approval_request->action);
    set_text(approval, "reason", event->approval_request->reason);
    set_text(approval, "ruling",
             answer ? message_enum_name(arena, &pb__ruling__descriptor, answer->ruling) : NULL);
    set_text(approval, "answered_by", answer ? answer->answered_by : NULL);
    set_text(approval, "note", answer ? answer->note : NULL);
    return approval;
}

json_t *world_event_to_json(Arena *arena, const WorldEvent *event)
{
    const Pb__StepResult *result = event->result;
    const Pb__StepVerdict *verdict = event->verdict;
    json_t *step = json_doc_adopt(arena, json_pack("{si}", "step_index", event->step_index));
    set_text(step, "page", event->page);
    set_text(step, "scene_summary", event->scene_summary);
    set_text(step, "action", event->action);
    json_object_set_new(step, "arguments", json_deep_copy(event->arguments));
    set_text(step, "rationale", event->rationale);
    set_text(step, "thinking", event->thinking);
    set_text(step, "purpose", event->purpose);
    set_text(step, "expected_outcome", event->expected_outcome);
    set_text(step, "source",
             event->source ? message_enum_name(arena, &pb__source__descriptor, event->source)
                           : NULL);
    const Pb__SkillUse *skill = event->skill;
    json_object_set_new(step, "skill",
                        skill
                            ? json_pack("{ss sI sI}", "skill_id", skill->skill_id, "version",
                                        (json_int_t)skill->version, "step", (json_int_t)skill->step)
                            : json_null());
    const Pb__FlowLocation *flow = event->flow;
    json_object_set_new(
        step, "flow",
        flow ? json_pack("{ss sI}", "file", flow->file, "line", (json_int_t)flow->line)
             : json_null());
    json_object_set_new(step, "success", result ? json_boolean(result->success) : json_null());
    set_text(step, "error", result ? result->error : NULL);
    json_object_set_new(step, "screen_changed",
                        result ? json_boolean(result->screen_changed) : json_null());
    set_text(step, "incident", result ? result->incident : NULL);
    set_text(step, "device_log", result ? result->device_log : NULL);
    set_text(step, "outcome",
             verdict ? message_enum_name(arena, &pb__outcome__descriptor, verdict->outcome) : NULL);
    set_text(step, "judge",
             verdict ? message_enum_name(arena, &pb__judge__descriptor, verdict->judge) : NULL);
    json_object_set_new(step, "approval", approval_to_json(arena, event));
    return step;
}

json_t *world_to_json(Arena *arena, const World *world)
{
    const Pb__TaskFinished *ending = world->ending;
    json_t *task = json_doc_adopt(arena, json_object());
    set_text(task, "task_id", world->task_id);
    set_text(task, "goal", world->goal);
    set_text(task, "status",
             ending ? message_enum_name(arena, &pb__task_status__descriptor, ending->status)
                    : NULL);
    set_text(task, "summary", ending ? ending->summary : NULL);
    set_text(task, "answer", ending ? ending->answer : NULL);
    json_object_set_new(task, "verified", json_boolean(ending && ending->verified));
    json_object_set_new(task, "model_calls", json_integer(world->model_calls));
    json_object_set_new(task, "tokens", json_integer((json_int_t)world->tokens));

    json_t *steps = json_array();
    for (guint i = 0; i < world->events->len; i++)
        json_array_append(steps, world_event_to_json(arena, world->events->pdata[i]));
    json_object_set_new(task, "steps", steps);
    return task;
}
