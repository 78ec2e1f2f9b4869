#include "task/manual.h"

#include "base/fault.h"
#include "message/message.h"
#include "task/life.h"
#include "task/step.h"

struct Manual {
    Task task;
    Recorder recorder;
    Run run;
};

static void manual_free(Manual *manual)
{
    g_clear_pointer(&manual->task.lease, lease_stop);
    arena_free(manual->run.arena);
}

Manual *manual_start(const Station *station, const char *goal, GError **error)
{
    Arena *arena = arena_new();
    Manual *manual = ARENA_NEW(arena, Manual, 1);
    Task *task = &manual->task;
    *manual = (Manual){.task = station->task, station->recorder};
    task->goal = arena_strdup(arena, goal);
    task->max_seconds = 0;
    manual->recorder.world = world_new(arena, event_new_task_id(arena));
    if (station->cloud)
        task->lease = lease_start(station->cloud, manual->recorder.world->task_id, DEADLINE_NEVER);
    manual->run = run_new(arena, task, &manual->recorder, task->lent_device,
                          lease_guard(task->lease, station->stop));
    if (task_check(task, error) && life_record_start(task, &manual->recorder, error))
        return manual;
    manual_free(manual);
    return NULL;
}

static const char *take_text(Step *step, const char *name)
{
    const char *text = arena_strdup(step->arena, json_doc_text(step->arguments, name));
    json_object_del(step->arguments, name);
    return text;
}

const char *manual_step(Manual *manual, const char *tool, const json_t *arguments,
                        int picture_width, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    Run *run = &manual->run;
    Step step = {arena,
                 (int)run->world->events->len + 1,
                 .source = PB__SOURCE__SOURCE_CLIENT,
                 tool,
                 json_doc_adopt(arena, json_deep_copy(arguments)),
                 .picture_width = picture_width};
    step.purpose = take_text(&step, "purpose");
    step.expected_outcome = take_text(&step, "expected_outcome");

    Pb__TaskFinished *ending = message_new(arena, &pb__task_finished__descriptor);
    if (deadline_check(run->deadline, &cause) && step_record(run, &step, &cause) &&
        step_act(run, &step, &cause))
        life_end_by_finish(ending, run->world);
    else
        life_end_by_fault(ending, &manual->task, &cause);
    bool is_recorded = !ending->status || life_record_end(ending, &manual->recorder, error);
    return is_recorded && (!cause || fault_pass(error, &cause)) ? run->change->str : NULL;
}

const World *manual_world(const Manual *manual)
{
    return manual->recorder.world;
}

void manual_close(Manual *manual, const char *reason)
{
    g_autoptr(GError) fault = NULL;
    Pb__TaskFinished *ending = message_new(manual->run.arena, &pb__task_finished__descriptor);
    life_end_as(ending, STATUS(CANCELLED), reason);
    if (!manual->recorder.world->ending && !life_record_end(ending, &manual->recorder, &fault))
        g_warning("task %s has no end: %s", manual->recorder.world->task_id, fault->message);
    manual_free(manual);
}
