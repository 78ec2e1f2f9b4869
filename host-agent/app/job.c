#include "app/job.h"

#include "base/fault.h"
#include "world/timeline.h"

enum { CLOUD_LOOKUP_MS = 3000 };

/* False too if the cloud cannot be asked. */
static bool is_known(Cloud *cloud, const char *task_id, Deadline stop)
{
    CloudTask found = CLOUD_TASK_UNKNOWN;
    cloud_find_task(&found, cloud, task_id, deadline_within(stop, CLOUD_LOOKUP_MS), NULL);
    return found != CLOUD_TASK_UNKNOWN;
}

static ExitCode refuse_id(const char *task_id, const char *keeper, GError **error)
{
    g_clear_error(error);
    g_set_error(error, fault_quark(), FAULT_ALREADY_EXISTS,
                "--task-id: the %s already has a task %s; pick another id, or leave the flag out",
                keeper, task_id);
    return EXIT_USAGE;
}

static void show_progress(void *observer G_GNUC_UNUSED, const World *world, const Event *event)
{
    timeline_print(stderr, world, event, false);
}

static void print_result(Arena *arena, const World *world, gint64 undelivered, const GError *fault)
{
    json_t *result = world_to_json(arena, world);
    json_object_set_new(result, "undelivered", json_integer(undelivered));
    if (!world->ending) { /* the journal itself has failed, or a task could not be resumed */
        json_object_set_new(result, "status", json_string("error"));
        json_object_set_new(result, "summary", json_doc_string(fault->message));
    }
    puts(json_doc_dump(arena, result));
}

ExitCode job_run(Station *station, Arena *arena, const AgentSettings *settings, GError **error)
{
    Recorder *recorder = &station->recorder;
    const char *task_id = settings->task_id;
    if (station->cloud && task_id && is_known(station->cloud, task_id, station->stop))
        return refuse_id(task_id, "cloud", error);
    if (!recorder->world)
        recorder->world = world_new(arena, task_id ? task_id : event_new_task_id(arena));
    recorder->observe = show_progress;

    bool ran = station_run(station, &station->task, recorder, error);
    if (fault_is(*error, FAULT_ALREADY_EXISTS))
        return refuse_id(recorder->world->task_id, "journal", error);
    gint64 undelivered = parts_deliver(recorder->uplink, recorder->journal);
    parts_prune(recorder->journal, settings);
    if (settings->json)
        print_result(arena, recorder->world, undelivered, *error);
    else if (ran)
        timeline_print_ending(stdout, recorder->world);

    if (!ran)
        return cli_exit_code(*error);
    bool reached = recorder->world->ending->status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED;
    return reached ? EXIT_DONE : EXIT_GOAL_MISSED;
}
