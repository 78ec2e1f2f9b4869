#include "task/step.h"

#include "base/fault.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "screen_diff/screen_diff.h"

enum {
    USEFUL_ELEMENTS = 3, /* a list with fewer labelled ones says next to nothing */
    MOST_SCREENSHOT_FAULTS = 3,
    PATIENCE_FACTOR = 5, /* times --settle-ms */
};

Run run_new(Arena *arena, const Task *task, Recorder *recorder, Device *device, Deadline stop)
{
    return (Run){
        .arena = arena,
        .task = task,
        .recorder = recorder,
        .world = recorder->world,
        .deadline = task->max_seconds > 0 ? deadline_within(stop, task->max_seconds * 1000) : stop,
        .device = device,
        .planner = task->planner,
        .progress = progress_new(arena),
        .change = arena_string(arena),
    };
}

bool run_is_in_scope(const Run *run)
{
    return scope_allows(run->task->scope, device_screen(run->device)->place);
}

Deadline run_patience(const Run *run)
{
    return deadline_within(run->deadline, run->task->device.settle_ms * PATIENCE_FACTOR);
}

bool run_await_change(Run *run, Arena *step, Deadline patience, GError **error)
{
    const Screen *before = device_screen(run->device);
    gint64 wait_ms = MIN(deadline_left_ms(patience), run->task->device.settle_ms);
    return wait_ms > 0 && device_await_change(run->device, step, wait_ms, error) &&
           screen_diff_has_change(before, device_screen(run->device));
}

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

void step_photograph(Run *run, Step *step)
{
    const Task *task = run->task;
    bool is_for_model =
        !step->tool &&
        (task->vision == VISION_ALWAYS ||
         (task->vision == VISION_AUTO && !list_is_useful(device_screen(run->device))));
    bool is_for_record = task->keeps_screenshots && run->screenshot_faults < MOST_SCREENSHOT_FAULTS;
    if (!(is_for_model || is_for_record) || !run_is_in_scope(run) || device_is_blocked(run->device))
        return;
    step->snapshot = snapshot_start(step->arena, run->device, is_for_model);
    if (is_for_model) {
        snapshot_finish(step->snapshot);
        step->picture_width = step->snapshot->width;
    }
}

/* A step goes on without its screenshot: some apps forbid them. */
ProtobufCMessage *step_screenshot(Run *run, const Step *step)
{
    snapshot_finish(step->snapshot);
    const Snapshot *snapshot = step->snapshot;
    if (!snapshot || fault_is(snapshot->fault, FAULT_CANCELLED))
        return NULL;
    run->screenshot_faults = snapshot->fault ? run->screenshot_faults + 1 : 0;
    if (snapshot->fault)
        g_warning("step %d has no screenshot%s: %s", step->index,
                  run->screenshot_faults == MOST_SCREENSHOT_FAULTS ? ", and no more are kept" : "",
                  snapshot->fault->message);
    if (snapshot->fault || !run->task->keeps_screenshots)
        return NULL;

    Pb__StepScreenshot *record = message_new(step->arena, &pb__step_screenshot__descriptor);
    record->task_id = run->world->task_id;
    record->step_index = step->index;
    record->image = snapshot->for_record;
    record->screen_width = device_screen(run->device)->width;
    record->screen_height = device_screen(run->device)->height;
    return &record->base;
}

ProtobufCMessage *step_verdict(Arena *arena, const World *world, Pb__Outcome outcome,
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

ProtobufCMessage *step_take_verdict(Run *run, Step *step)
{
    const char *name = json_doc_text(step->arguments, TOOL_VERDICT);
    Pb__Outcome outcome = name ? message_enum_value(&pb__outcome__descriptor, name) : 0;
    json_object_del(step->arguments, TOOL_VERDICT);
    if (run->recording && outcome && outcome != PB__OUTCOME__OUTCOME_UNKNOWN)
        recording_judge(run->recording, outcome == PB__OUTCOME__OUTCOME_MET);
    return outcome ? step_verdict(step->arena, run->world, outcome, PB__JUDGE__JUDGE_MODEL)
                   : step_verdict(step->arena, run->world, PB__OUTCOME__OUTCOME_UNKNOWN,
                                  PB__JUDGE__JUDGE_HOST);
}

Pb__PlannerDecisionRecord *step_decision(const Run *run, const Step *step)
{
    const Screen *screen = device_screen(run->device);
    Pb__PlannerDecisionRecord *record =
        message_new(step->arena, &pb__planner_decision_record__descriptor);
    record->task_id = run->world->task_id;
    record->step_index = step->index;
    record->source = step->source;
    record->skill = step->skill;
    record->tool_name = step->tool;
    record->arguments_json = json_doc_dump(step->arena, step->arguments);
    record->purpose = step->purpose;
    record->expected_outcome = step->expected_outcome;
    record->decided_at = timestamp_new(step->arena, g_get_real_time());
    if (run_is_in_scope(run)) {
        record->page = screen->page;
        record->scene_summary = screen_summary(step->arena, screen);
    }
    return record;
}

bool step_record(Run *run, Step *step, GError **error)
{
    step_photograph(run, step);
    ProtobufCMessage *screenshot = step_screenshot(run, step);
    ProtobufCMessage *verdict = step_take_verdict(run, step);
    ProtobufCMessage *records[] = {verdict, &step_decision(run, step)->base, screenshot};
    return recorder_write(run->recorder, records, G_N_ELEMENTS(records), error);
}
