#include "app/commands.h"
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"
#include "submit/remote_task.h"
#include "world/timeline.h"

/* The host reads the checks again. Reading them here finds a mistake before the task is queued. */
static GPtrArray *check_texts(Arena *arena, const char *flag, const char *const *given,
                              GError **error)
{
    if (!flag_checks(arena, flag, given, error))
        return NULL;
    GPtrArray *texts = arena_list(arena);
    for (const char *const *text = given; text && *text; text++)
        g_ptr_array_add(texts, (char *)flag_text(arena, *text));
    return texts;
}

static bool add_options(Pb__SubmitTaskRequest *request, Arena *arena, const AgentSettings *settings,
                        GError **error)
{
    const GPtrArray *checks = check_texts(arena, "--check", settings->checks, error);
    if (!checks)
        return false;
    const GPtrArray *until = check_texts(arena, "--until", settings->until, error);
    if (!until)
        return false;
    Pb__TaskOptions *options = message_new(arena, &pb__task_options__descriptor);
    MESSAGE_SET_LIST(options, checks, checks);
    MESSAGE_SET_LIST(options, until, until);
    options->max_steps = (guint32)settings->max_steps;
    options->max_seconds = (guint32)settings->max_seconds;
    options->max_tokens = (guint32)settings->max_tokens;
    request->options = event_options_or_null(options);
    return event_check_options(request->options, error);
}

static Pb__SubmitTaskRequest *make_request(Arena *arena, const AgentSettings *settings,
                                           const char *goal, GError **error)
{
    Pb__SubmitTaskRequest *request = message_new(arena, &pb__submit_task_request__descriptor);
    request->goal = event_check_goal(arena, flag_text(arena, goal), error);
    if (!request->goal)
        return NULL;
    const GPtrArray *labels = flag_names(arena, "--labels", settings->labels, error);
    if (!labels)
        return NULL;
    MESSAGE_SET_LIST(request, labels, labels);
    request->task_id = settings->task_id ? settings->task_id : event_new_task_id(arena);
    if (settings->app)
        request->app = flag_text(arena, settings->app);
    if (settings->platform)
        request->platform = message_enum_value(&pb__platform__descriptor, settings->platform);
    return add_options(request, arena, settings, error) ? request : NULL;
}

static void print_queued(Arena *arena, const Pb__Task *task, bool as_json)
{
    if (!as_json) {
        puts(text_printable(arena, task->task_id));
        return;
    }
    const char *status = message_enum_name(arena, &pb__task_status__descriptor, task->status);
    json_t *result =
        json_pack("{ss ss? ss?}", "task_id", task->task_id, "status", status, "waiting_reason",
                  *task->waiting_reason ? task->waiting_reason : NULL);
    puts(json_doc_dump(arena, json_doc_adopt(arena, result)));
}

static void show_task(void *last_status, const Pb__Task *task)
{
    if (task->status == *(Pb__TaskStatus *)last_status)
        return;
    *(Pb__TaskStatus *)last_status = task->status;
    g_autoptr(Arena) arena = arena_new();
    if (task->status == PB__TASK_STATUS__TASK_STATUS_QUEUED)
        timeline_print_line(stderr, "queued", *task->waiting_reason ? task->waiting_reason : NULL);
    else if (task->status == PB__TASK_STATUS__TASK_STATUS_RUNNING && task->device)
        timeline_print_line(stderr, "device",
                            arena_printf(arena, "%s of %s", task->device, task->host));
}

static void show_step(void *context G_GNUC_UNUSED, const World *world, const Event *event)
{
    timeline_print(stderr, world, event, false);
}

static ExitCode exit_code_of(Pb__TaskStatus status)
{
    switch (status) {
    case PB__TASK_STATUS__TASK_STATUS_SUCCEEDED:
        return EXIT_DONE;
    case PB__TASK_STATUS__TASK_STATUS_FAILED:
        return EXIT_GOAL_MISSED;
    case PB__TASK_STATUS__TASK_STATUS_CANCELLED:
        return EXIT_INTERRUPTED;
    default:
        return EXIT_UNUSABLE;
    }
}

/* A stop signal ends the task too, as it does for `run`. */
static ExitCode cancel(const Submitter *submitter, const char *task_id, GError **error)
{
    g_clear_error(error);
    g_autoptr(GError) cause = NULL;
    if (remote_task_cancel(submitter, task_id, &cause))
        g_message("interrupted, so task %s is cancelled", task_id);
    else if (!fault_is(cause, FAULT_NOT_FOUND))
        g_warning("interrupted, but task %s may go on: %s", task_id, cause->message);
    return EXIT_INTERRUPTED;
}

static ExitCode wait_for_end(const Submitter *submitter, Arena *arena, const Pb__Task *task,
                             bool as_json, GError **error)
{
    fprintf(stderr, "Task %s: %s\n", text_printable(arena, task->task_id),
            text_printable(arena, task->goal));
    World *world = world_new(arena, task->task_id);
    world->goal = task->goal;
    Pb__TaskStatus last_status = PB__TASK_STATUS__TASK_STATUS_UNSPECIFIED;
    const RemoteTaskListener listener = {show_task, show_step, &last_status};
    const bool has_ended = remote_task_follow(submitter, world, listener, error);
    fputc('\n', stderr);
    if (as_json)
        puts(json_doc_dump(arena, world_to_json(arena, world)));
    else if (has_ended)
        timeline_print_ending(stdout, world);

    if (has_ended)
        return exit_code_of(world->ending->status);
    if (!deadline_check(submitter->stop, NULL))
        return cancel(submitter, task->task_id, error);
    g_prefix_error(error, "task %s was queued, but its end is not known: ", task->task_id);
    return EXIT_UNUSABLE;
}

ExitCode command_submit(Arena *arena, const void *values, const char *goal, GError **error)
{
    const AgentSettings *settings = values;
    const Pb__SubmitTaskRequest *request = make_request(arena, settings, goal, error);
    if (!request)
        return cli_exit_code(*error);
    Submitter submitter;
    if (!wiring_submitter(&submitter, arena, settings, wiring_stop(arena), error))
        return cli_exit_code(*error);

    const Pb__Task *task = remote_task_submit(&submitter, arena, request, error);
    if (!task && !deadline_check(submitter.stop, NULL))
        return cancel(&submitter, request->task_id, error);
    if (fault_is(*error, FAULT_UNAVAILABLE) || fault_is(*error, FAULT_DEADLINE_EXCEEDED))
        g_prefix_error(error,
                       "the task may not be queued, and it is safe to try again with "
                       "--task-id %s: ",
                       request->task_id);
    if (!task)
        return cli_exit_code(*error);
    if (settings->wait)
        return wait_for_end(&submitter, arena, task, settings->json, error);
    print_queued(arena, task, settings->json);
    return EXIT_DONE;
}
