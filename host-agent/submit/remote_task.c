#include "submit/remote_task.h"

#include "base/fault.h"
#include "base/retry.h"
#include "message/message.h"

#define WATCHED(name) PB__WATCH_TASK_RESPONSE__EVENT_##name

static bool may_pass(const GError *cause)
{
    return fault_is(cause, FAULT_UNAVAILABLE) || fault_is(cause, FAULT_RESOURCE_EXHAUSTED);
}

void *submitter_call(const Submitter *submitter, Arena *arena, const char *method,
                     const ProtobufCMessage *request,
                     const ProtobufCMessageDescriptor *response_type, GError **error)
{
    const Deadline patience = deadline_within(submitter->stop, submitter->patience_ms);
    Retry retry = {.first_ms = 50, .longest_ms = 1000};
    for (;;) {
        g_autoptr(GError) cause = NULL;
        void *response =
            cloud_call(submitter->cloud, arena, method, request, response_type, patience, &cause);
        if (response)
            return response;
        if (may_pass(cause) && retry_wait(&retry, patience, RETRY_BY_POLICY))
            continue;
        if (deadline_check(submitter->stop, error))
            fault_pass(error, &cause);
        return NULL;
    }
}

static bool refuse_old_service(GError **error)
{
    return FAULT(error, FAULT_FAILED_PRECONDITION,
                 "the cloud-service is too old for checks, limits and flows, and would ignore "
                 "them; upgrade it");
}

/* Options came to the service together with this method. */
bool submitter_check_service(const Submitter *submitter, Arena *arena, GError **error)
{
    Pb__ListApprovalsRequest *request = message_new(arena, &pb__list_approvals_request__descriptor);
    request->page_size = 1;
    g_autoptr(GError) cause = NULL;
    if (submitter_call(submitter, arena, "TaskService/ListApprovals", &request->base,
                       &pb__list_approvals_response__descriptor, &cause))
        return true;
    if (fault_is(cause, FAULT_UNIMPLEMENTED))
        return refuse_old_service(error);
    return fault_pass(error, &cause);
}

const Pb__Task *remote_task_submit(const Submitter *submitter, Arena *arena,
                                   const Pb__SubmitTaskRequest *request, GError **error)
{
    if (request->options && !request->flow && !submitter_check_service(submitter, arena, error))
        return NULL;
    const Pb__SubmitTaskResponse *response =
        submitter_call(submitter, arena, "TaskService/SubmitTask", &request->base,
                       &pb__submit_task_response__descriptor, error);
    if (!response)
        return NULL;
    if (!response->task)
        return FAULT_NULL(error, FAULT_INTERNAL, "the cloud answered with no task");
    /* During an upgrade, an old replica may have taken the second call. */
    if ((request->options || request->flow) && !response->task->options) {
        remote_task_cancel(submitter, request->task_id, NULL);
        refuse_old_service(error);
        return NULL;
    }
    return response->task;
}

bool remote_task_cancel(const Submitter *submitter, const char *task_id, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Pb__CancelTaskRequest *request = message_new(arena, &pb__cancel_task_request__descriptor);
    request->task_id = task_id;
    const Submitter unstoppable = {submitter->cloud, submitter->patience_ms, DEADLINE_NEVER};
    return submitter_call(&unstoppable, arena, "TaskService/CancelTask", &request->base,
                          &pb__cancel_task_response__descriptor, error) != NULL;
}

typedef struct {
    World *world;
    RemoteTaskListener listener;
    GHashTable *seen;      /* "step kind" of each record, since a new stream repeats them */
    const Pb__Task *final; /* the last that was sent, if the task was over in it */
    bool has_heard;        /* on the present stream */
} Follower;

/* Sets `step_index`. NULL for a kind of record that a newer service sends. */
static ProtobufCMessage *step_record(int *step_index, const Pb__WatchTaskResponse *news)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(news->base.descriptor, news->event_case);
    if (!field)
        return NULL;
    ProtobufCMessage *record = *(ProtobufCMessage **)message_member(&news->base, field);
    *step_index = *(const int32_t *)message_member(
        record, protobuf_c_message_descriptor_get_field_by_name(record->descriptor, "step_index"));
    return record;
}

static void take_news(const Pb__WatchTaskResponse *news, void *context)
{
    Follower *follower = context;
    World *world = follower->world;
    follower->has_heard = true;
    if (news->event_case == WATCHED(TASK)) {
        const bool is_over = event_status_is_final(news->task->status);
        follower->final = is_over ? message_copy(world->arena, &news->task->base) : NULL;
        follower->listener.on_task(follower->listener.context, news->task);
        return;
    }
    int step_index = 0;
    ProtobufCMessage *record = step_record(&step_index, news);
    if (!record)
        return;
    char *key = arena_printf(world->arena, "%d %d", step_index, news->event_case);
    if (!g_hash_table_add(follower->seen, key))
        return;
    g_autoptr(Arena) arena = arena_new();
    const Event *event = event_new(arena, record);
    world_apply(world, event);
    follower->listener.on_event(follower->listener.context, world, event);
}

static void apply_ending(World *world, const Pb__Task *task)
{
    Pb__TaskFinished *ending = message_new(world->arena, &pb__task_finished__descriptor);
    ending->task_id = task->task_id;
    ending->status = task->status;
    ending->summary = task->summary;
    ending->answer = task->answer;
    ending->verified = task->verified;
    world_apply(world, event_new(world->arena, &ending->base));
    world->goal = task->goal;
    if (task->usage) /* it also counts the requests that gave no decision */
        world->tokens = (guint64)task->usage->input_tokens + task->usage->output_tokens;
}

bool remote_task_follow(const Submitter *submitter, World *world, RemoteTaskListener listener,
                        GError **error)
{
    Follower follower = {
        .world = world, .listener = listener, .seen = arena_text_table(world->arena)};
    Deadline patience = deadline_within(submitter->stop, submitter->patience_ms);
    Retry retry = {.first_ms = 50, .longest_ms = 1000};
    for (;;) {
        g_autoptr(GError) cause = NULL;
        const WorldEvent *last = world_last_event(world);
        follower.has_heard = false;
        /* A step's verdict comes with the decision after it. */
        if (cloud_watch_task(submitter->cloud, world->task_id, last ? last->step_index - 1 : 0,
                             take_news, &follower, submitter->stop, &cause))
            break;
        if (follower.has_heard) {
            patience = deadline_within(submitter->stop, submitter->patience_ms);
            retry.count = 0;
        }
        if (may_pass(cause) && retry_wait(&retry, patience, RETRY_BY_POLICY))
            continue;
        if (!deadline_check(submitter->stop, error))
            return false;
        return fault_pass(error, &cause);
    }
    if (!follower.final)
        return FAULT(error, FAULT_UNAVAILABLE, "the cloud ended its answer before the task's end");
    apply_ending(world, follower.final);
    return true;
}
