#include "app/foreground_task.h"

#include "app/journal_upkeep.h"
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

static ExitCode refuse_id(const char *task_id, const char *where, GError **error)
{
    g_clear_error(error);
    g_set_error(error, fault_quark(), FAULT_ALREADY_EXISTS,
                "--task-id: the %s already has a task %s; pick another id, or leave the flag out",
                where, task_id);
    return EXIT_USAGE;
}

static void show_progress(void *context G_GNUC_UNUSED, const World *world, const Event *event)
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

ExitCode foreground_task_start(DeviceContext *context, const TaskSpec *spec, Arena *arena,
                               const AgentSettings *settings, GError **error)
{
    const char *task_id = settings->task_id;
    if (!task_id)
        task_id = event_new_task_id(arena);
    else if (context->cloud && is_known(context->cloud, task_id, context->resources.stop))
        return refuse_id(task_id, "cloud", error);
    return foreground_task_run(context, spec, world_new(arena, task_id), settings, error);
}

ExitCode foreground_task_run(DeviceContext *context, const TaskSpec *spec, World *world,
                             const AgentSettings *settings, GError **error)
{
    if (!wiring_add_approver(context, spec, world->arena, settings, error))
        return cli_exit_code(*error);
    Recorder *recorder = &context->resources.recorder;
    recorder->on_event = show_progress;
    const bool has_run = runner_run(context, spec, world, error);
    if (fault_is(*error, FAULT_ALREADY_EXISTS))
        return refuse_id(world->task_id, "journal", error);

    const gint64 undelivered = journal_upkeep_deliver(recorder);
    journal_upkeep_prune(recorder, settings);
    if (settings->json)
        print_result(world->arena, world, undelivered, *error);
    else if (has_run)
        timeline_print_ending(stdout, world);

    if (!has_run)
        return cli_exit_code(*error);
    const bool has_succeeded = world->ending->status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED;
    return has_succeeded ? EXIT_DONE : EXIT_GOAL_MISSED;
}
