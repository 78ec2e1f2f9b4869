#include "app/commands.h"
#include "app/job.h"
#include "base/fault.h"
#include "message/message.h"

/* The task keeps to what it told the cloud at its start, whatever the flags say now. */
static bool pick_up(Station *station, Arena *arena, const char *task_id, GError **error)
{
    Recorder *recorder = &station->recorder;
    World *world = journal_hold_task(recorder->journal, task_id, error)
                       ? recorder_recall(arena, recorder->journal, task_id, error)
                       : NULL;
    if (!world)
        return false;
    if (world->ending)
        return FAULT(
            error, FAULT_INVALID_ARGUMENT,
            "task %s has ended as %s, and only one that was cut off can be resumed; run its "
            "goal again",
            task_id, message_enum_name(arena, &pb__task_status__descriptor, world->ending->status));
    recorder->world = world;
    recorder->withholds_decisions = world->history == PB__HISTORY__HISTORY_NOT_REPORTED;
    station->task.goal = world->goal;
    station->task.scope = station->task.scope ? station->task.scope : world->allow;
    if (!recorder->withholds_decisions && !station->cloud)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "task %s reports to a cloud; give its address with --cloud or WHYTAP_CLOUD",
                     task_id);
    /* Its token may have been replaced since. */
    return task_check(&station->task, error) &&
           (!station->cloud || journal_adopt(recorder->journal, task_id, error));
}

ExitCode command_resume(Arena *arena, const void *values, const char *task_id, GError **error)
{
    const AgentSettings *settings = values;
    Station station = {.stop = parts_stop(arena)};
    if (!parts_check_task_id(task_id, error) ||
        !parts_task(&station.task, arena, settings, error) ||
        !parts_connect(&station, arena, settings, error) ||
        !pick_up(&station, arena, task_id, error) ||
        !(station.task.planner = parts_planner(arena, settings, error)))
        return cli_exit_code(*error);
    g_message("resuming task %s at step %u", task_id, station.recorder.world->events->len + 1);
    return job_run(&station, arena, settings, error);
}
