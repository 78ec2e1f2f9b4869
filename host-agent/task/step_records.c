#include "task/step_records.h"

#include "message/message.h"
#include "message/timestamp.h"
#include "task/step_screenshot.h"
#include "tools/catalog.h"
#include "tools/schema.h"

ProtobufCMessage *step_new_verdict(Arena *arena, const World *world, Pb__Outcome outcome,
                                   Pb__Judge judge)
{
    const WorldEvent *last = world_last_event(world);
    if (!last || !last->expected_outcome || last->verdict)
        return NULL;
    Pb__StepVerdict *verdict = message_new(arena, &pb__step_verdict__descriptor);
    verdict->task_id = world->task_id;
    verdict->step_index = last->step_index;
    verdict->outcome = outcome;
    verdict->judge = judge;
    return &verdict->base;
}

/* Moves the verdict on the previous step out of this one's arguments, and returns its record. */
static ProtobufCMessage *take_previous_verdict(const Run *run, Step *step)
{
    const char *name = json_doc_text(step->arguments, TOOL_VERDICT);
    step->previous_outcome = name ? message_enum_value(&pb__outcome__descriptor, name) : 0;
    json_object_del(step->arguments, TOOL_VERDICT);
    if (step->previous_outcome)
        return step_new_verdict(step->arena, run->world, step->previous_outcome,
                                PB__JUDGE__JUDGE_MODEL);
    return step_new_verdict(step->arena, run->world, PB__OUTCOME__OUTCOME_UNKNOWN,
                            PB__JUDGE__JUDGE_HOST);
}

static void complete_decision(const Run *run, Step *step)
{
    step->is_judged = json_is_true(json_object_get(step->arguments, TOOL_JUDGED));
    json_object_del(step->arguments, TOOL_JUDGED);
    step->is_irreversible |= json_is_true(json_object_get(step->arguments, TOOL_IRREVERSIBLE));
    json_object_del(step->arguments, TOOL_IRREVERSIBLE);

    Pb__PlannerDecisionRecord *decision = step->decision;
    decision->task_id = run->world->task_id;
    decision->step_index = step->index;
    decision->arguments_json = json_doc_dump(step->arena, step->arguments);
    if (!tool_has(decision->tool_name, TOOL_KEEPS_NOTE))
        json_object_del(step->arguments, TOOL_NOTE);
    decision->decided_at = timestamp_new(step->arena, g_get_real_time());
    if (run_is_in_scope(run)) {
        decision->page = run_screen(run)->page;
        decision->scene_summary = screen_summary(step->arena, run_screen(run));
    }
}

static bool write_all(const Run *run, const GPtrArray *records, GError **error)
{
    return recorder_write(&run->resources->recorder, run->world,
                          (ProtobufCMessage **)records->pdata, records->len, error);
}

bool step_journal_decision(Run *run, Step *step, GError **error)
{
    ProtobufCMessage *screenshot = step_screenshot_take(run, step);

    GPtrArray *records = arena_list(step->arena);
    g_ptr_array_add(records, take_previous_verdict(run, step));
    g_ptr_array_extend(records, step->records, NULL, NULL);
    complete_decision(run, step);
    g_ptr_array_add(records, step->decision);
    g_ptr_array_add(records, screenshot);
    return write_all(run, records, error);
}

bool step_journal_attempt(Run *run, const Step *step, GError **error)
{
    if (step->records->len == 0)
        return true;
    g_ptr_array_add(step->records, step_screenshot_finish(run, step));
    return write_all(run, step->records, error);
}

bool step_journal_result(const Run *run, const Step *step, GError **error)
{
    GPtrArray *records = arena_list(step->arena);
    g_ptr_array_add(records, step->result);
    if (step->outcome)
        g_ptr_array_add(records, step_new_verdict(step->arena, run->world, step->outcome,
                                                  PB__JUDGE__JUDGE_HOST));
    return write_all(run, records, error);
}
