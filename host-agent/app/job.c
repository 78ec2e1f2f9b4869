#include "app/job.h"

#include "app/timeline.h"
#include "base/fault.h"

enum { CLOUD_LOOKUP_MS = 3000 };

bool job_connect(Job *job, Arena *arena, GError **error)
{
    const AgentSettings *settings = job->settings;
    if (!parts_recorder(&job->recorder, arena, settings, error))
        return false;
    job->recorder.world =
        world_new(arena, settings->task_id ? settings->task_id : event_new_task_id(arena));
    return !settings->cloud ||
           ((job->recorder.uplink = parts_uplink(arena, settings, false, error)) &&
            (job->cloud = parts_cloud(arena, settings, error)));
}

/* False too if the cloud cannot be asked. */
static bool is_known(Cloud *cloud, const char *task_id, Deadline stop)
{
    CloudTask found = CLOUD_TASK_UNKNOWN;
    cloud_find_task(&found, cloud, task_id, deadline_within(stop, CLOUD_LOOKUP_MS), NULL);
    return found != CLOUD_TASK_UNKNOWN;
}

static bool refuse_id(const char *task_id, const char *keeper, GError **error)
{
    return FAULT(error, FAULT_ALREADY_EXISTS,
                 "--task-id: the %s already has a task %s; pick another id, or leave the flag out",
                 keeper, task_id);
}

bool job_run(Job *job, GError **error)
{
    const char *task_id = job->recorder.world->task_id;
    if (job->cloud && job->settings->task_id && is_known(job->cloud, task_id, job->stop))
        return refuse_id(task_id, "cloud", error);

    g_autoptr(GError) cause = NULL;
    g_autoptr(Lease) lease = job->cloud ? lease_start(job->cloud, task_id, DEADLINE_NEVER) : NULL;
    Task task = job->task;
    task.lease = lease;
    if (task_run(&task, &job->recorder, job->stop, &cause))
        return true;
    return fault_is(cause, FAULT_ALREADY_EXISTS) ? refuse_id(task_id, "journal", error)
                                                 : fault_pass(error, &cause);
}

static void show_progress(const World *world, const Event *event)
{
    timeline_print(stderr, world, event, false);
}

static void print_result(Arena *arena, const World *world, gint64 undelivered, const GError *fault)
{
    json_t *result = world_to_json(arena, world);
    json_object_set_new(result, "undelivered", json_integer(undelivered));
    if (!world->ending) { /* the journal itself has failed, or a task could not be resumed */
        json_object_set_new(result, "status", json_string("error"));
        json_object_set_new(result, "summary", document_string(fault->message));
    }
    puts(document_dump(arena, result));
}

ExitCode job_run_and_report(Job *job, Arena *arena, GError **error)
{
    const Recorder *recorder = &job->recorder;
    job->recorder.observe = show_progress;
    bool ran = job_run(job, error);
    if (fault_is(*error, FAULT_ALREADY_EXISTS))
        return EXIT_USAGE;
    gint64 undelivered = parts_deliver(recorder->uplink, recorder->journal);
    parts_prune(recorder->journal, job->settings);
    if (job->settings->json)
        print_result(arena, recorder->world, undelivered, *error);
    else if (ran)
        timeline_print_ending(stdout, recorder->world);

    if (!ran)
        return cli_exit_code(*error);
    bool reached = recorder->world->ending->status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED;
    return reached ? EXIT_DONE : EXIT_GOAL_MISSED;
}
