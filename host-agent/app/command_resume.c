#include "app/commands.h"
#include "app/flag_values.h"
#include "app/foreground_task.h"
#include "base/fault.h"
#include "message/message.h"
#include "whytap/v1/task_service.pb-c.h"

enum { CLOUD_LOOKUP_MS = 3000 };

/* Locks the task, so that no other agent resumes it. */
static World *load_unfinished(Arena *arena, Journal *journal, const char *task_id, GError **error)
{
    if (!journal_hold_task(journal, task_id, error))
        return NULL;
    World *world = recorder_load_world(arena, journal, task_id, error);
    if (world && world->ending)
        return FAULT_NULL(
            error, FAULT_INVALID_ARGUMENT,
            "task %s has ended as %s, and only one that was cut off can be resumed; run its "
            "goal again",
            task_id, message_enum_name(arena, &pb__task_status__descriptor, world->ending->status));
    return world;
}

/* The task keeps its own scope and limits, unless the settings give others. Its --confirm can
 * only be added to. */
static bool load_spec(TaskSpec *spec, const DeviceContext *context, const World *world,
                      const AgentSettings *settings, GError **error)
{
    Pb__TaskSpec *stored = NULL;
    if (!journal_read_spec(&stored, context->resources.recorder.journal, world->arena,
                           world->task_id, error))
        return false;
    *spec = task_spec_decode(world->arena, world, stored);
    const TaskSpec *given = &context->defaults;
    spec->app = given->app;
    if (given->scope)
        spec->scope = given->scope;
    if (settings->max_steps || !spec->limits.steps)
        spec->limits.steps = given->limits.steps;
    if (given->limits.seconds)
        spec->limits.seconds = given->limits.seconds;
    if (given->limits.tokens)
        spec->limits.tokens = given->limits.tokens;
    spec->confirm = confirm_list_join(world->arena, spec->confirm, given->confirm);
    if (settings->confirm_seconds || !spec->confirm_seconds)
        spec->confirm_seconds = given->confirm_seconds;
    return true;
}

/* For a journal that has no origin. An earlier version gave a device to queued tasks alone. */
static bool cloud_gave_it_a_device(const DeviceContext *context, const World *world)
{
    if (!context->cloud)
        return false;
    Pb__GetTaskRequest *request = message_new(world->arena, &pb__get_task_request__descriptor);
    request->task_id = world->task_id;
    const Pb__GetTaskResponse *found =
        cloud_call(context->cloud, world->arena, "TaskService/GetTask", &request->base,
                   &pb__get_task_response__descriptor,
                   deadline_within(context->resources.stop, CLOUD_LOOKUP_MS), NULL);
    return found && found->task && found->task->device;
}

static bool check_resumable(const DeviceContext *context, const TaskSpec *spec, const World *world,
                            GError **error)
{
    const bool is_from_queue = spec->origin == TASK_ORIGIN(QUEUE) ||
                               (!spec->origin && cloud_gave_it_a_device(context, world));
    if (is_from_queue)
        return FAULT(
            error, FAULT_INVALID_ARGUMENT,
            "task %s came from the cloud's queue, and its lease has ended, so nobody could "
            "cancel it; see what it did with `host-agent show`, and submit a new task",
            world->task_id);
    if (spec->origin == TASK_ORIGIN(FLOW))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "task %s is a flow, whose later steps and checks need the session that it "
                     "lost; see what it did with `host-agent show`, and run its case again with "
                     "`host-agent suite FILE --case NAME`",
                     world->task_id);
    if (world->history != PB__HISTORY__HISTORY_NOT_REPORTED && !context->cloud)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "task %s reports to a cloud; give its address with --cloud or WHYTAP_CLOUD",
                     world->task_id);
    return runner_check(context, spec, error);
}

ExitCode command_resume(Arena *arena, const void *values, const char *task_id, GError **error)
{
    const AgentSettings *settings = values;
    DeviceContext context;
    if (!flag_check_task_id(task_id, error) || !wiring_context(&context, arena, settings, error))
        return cli_exit_code(*error);
    if (!wiring_add_recorder(&context, arena, settings, error))
        return cli_exit_code(*error);

    Recorder *recorder = &context.resources.recorder;
    World *world = load_unfinished(arena, recorder->journal, task_id, error);
    TaskSpec spec;
    if (!world || !load_spec(&spec, &context, world, settings, error))
        return cli_exit_code(*error);
    if (!check_resumable(&context, &spec, world, error))
        return cli_exit_code(*error);
    /* The task reports what it did at its start, whatever the flags say now. Its token may have
     * been replaced since. */
    recorder->withholds_decisions = world->history == PB__HISTORY__HISTORY_NOT_REPORTED;
    if (context.cloud && !journal_adopt(recorder->journal, task_id, error))
        return cli_exit_code(*error);
    if (!wiring_add_model(&context, arena, settings, error))
        return cli_exit_code(*error);

    g_message("resuming task %s at step %u", task_id, world->events->len + 1);
    return foreground_task_run(&context, &spec, world, settings, error);
}
