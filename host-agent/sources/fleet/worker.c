#include "fleet/worker.h"

#include "base/fault.h"
#include "base/retry.h"
#include "device/lock.h"
#include "fleet/submitted_flow.h"
#include "fleet/task_options.h"
#include "flow/page.h"
#include "message/message.h"

enum {
    CLAIM_WAIT_MS = 5000, /* between looks at an idle device's Appium */
    CALL_MS = 10000,
};

struct Worker {
    const DeviceConfig *device;
    const DeviceContext *context;
    WorkerGroup *group;
    Arena *arena;
    Pb__Device *status;
    Retry faults; /* the back-off after a task that failed because of the host */
    GThread *thread;
};

static void set_health(Worker *worker, const GError *fault)
{
    Pb__Device *status = worker->status;
    if (!deadline_check(worker->context->resources.stop, NULL))
        return;
    if (!fault && !status->healthy)
        g_message("%s is ready", status->name);
    status->healthy = !fault;
    status->problem = fault ? fault->message : NULL;
    heartbeat_set_device(worker->group->heartbeat, status);
    status->problem = NULL;
}

/* Opens a session, which shows that the device and its app work, and what its platform is. */
static bool probe_device(Worker *worker, GError **error)
{
    DeviceSettings settings = worker->context->resources.device_settings;
    settings.settle_ms = 0; /* any screen will do */
    settings.wait_seconds = 0;
    g_autoptr(Device) device =
        device_open(&settings, worker->device->app, worker->context->resources.stop, error);
    if (device)
        worker->status->platform = page_platform(device_screen(device));
    return device != NULL;
}

static bool probe_model(Worker *worker, GError **error)
{
    if (!worker->group->model_has_failed)
        return true;
    if (!planner_probe(worker->context->model.planner, worker->context->resources.stop, error))
        return false;
    worker->group->model_has_failed = false;
    return true;
}

static bool probe(Worker *worker, GError **error)
{
    if (!probe_model(worker, error))
        return false;
    return probe_device(worker, error);
}

static void await_health(Worker *worker)
{
    Retry retry = {.first_ms = 500, .longest_ms = 15000};
    do {
        g_autoptr(GError) fault = NULL;
        if (!probe(worker, &fault) && retry.count == 0 && !fault_is(fault, FAULT_CANCELLED))
            g_warning("%s takes no tasks until it is healthy: %s", worker->status->name,
                      fault->message);
        set_health(worker, fault);
    } while (!worker->status->healthy &&
             retry_wait(&retry, worker->context->resources.stop, RETRY_BY_POLICY));
}

/* Its reply may be lost after the commit, so it is repeated until the cloud has answered. */
static bool start_task(Deadline *expiry, Worker *worker, Arena *arena,
                       const Pb__ClaimTaskResponse *claim, GError **error)
{
    Pb__StartTaskRequest *request = message_new(arena, &pb__start_task_request__descriptor);
    request->task_id = claim->task->task_id;
    request->claim_id = claim->claim_id;
    Retry retry = {.first_ms = 50, .longest_ms = 1000};
    Deadline patience = deadline_within(DEADLINE_NEVER, CALL_MS);
    for (;;) {
        g_autoptr(GError) cause = NULL;
        gint64 sent_at = g_get_monotonic_time();
        const Pb__StartTaskResponse *response = CLOUD_CALL(worker->context->cloud, arena, StartTask,
                                                           start_task, request, patience, &cause);
        if (response) {
            *expiry = (Deadline){.at = sent_at + (gint64)response->lease_ms * 1000};
            return true;
        }
        bool may_have_started =
            fault_is(cause, FAULT_UNAVAILABLE) || fault_is(cause, FAULT_RESOURCE_EXHAUSTED);
        if (!may_have_started || !retry_wait(&retry, patience, RETRY_BY_POLICY))
            return fault_pass(error, &cause);
    }
}

/* For a task that is not in the journal, and whose end the uplink therefore cannot report. */
static void report_failure(Worker *worker, Arena *arena, const char *task_id, const char *reason)
{
    Pb__TaskFinished *ending = message_new(arena, &pb__task_finished__descriptor);
    ending->task_id = task_id;
    ending->status = PB__TASK_STATUS__TASK_STATUS_ERROR;
    ending->summary = reason;
    GPtrArray *events = arena_list(arena);
    g_ptr_array_add(events, event_new(arena, &ending->base));
    cloud_report(worker->context->cloud, arena, events, deadline_within(DEADLINE_NEVER, CALL_MS),
                 NULL);
}

/* Fails with UNAVAILABLE if the next task would likely fail in the same way. */
static bool run_task(Worker *worker, Arena *arena, const Pb__ClaimTaskResponse *claim,
                     Deadline expiry, GError **error)
{
    const Pb__Task *task = claim->task;
    TaskSpec spec = worker->context->defaults;
    spec.goal = task->goal;
    spec.origin = TASK_ORIGIN(QUEUE);
    spec.app = task->app ? task->app : worker->device->app;
    spec.app_is_untrusted = task->app != NULL;
    g_autoptr(GError) wrong_option = NULL;
    if (!task_options_apply(&spec, arena, task->options, &wrong_option)) {
        g_warning("task %s cannot run: %s", task->task_id, wrong_option->message);
        report_failure(worker, arena, task->task_id, wrong_option->message);
        return true;
    }

    DeviceContext context = *worker->context;
    Lease *lease = lease_start(context.cloud, task->task_id, expiry);
    context.resources.device_settings.is_reserved = true;
    context.resources.lease = lease;
    context.resources.stop = DEADLINE_NEVER;
    context.resources.stop_after_step = &worker->group->end_tasks;

    g_autoptr(GError) fault = NULL;
    World *world = world_new(arena, task->task_id);
    g_message("%s starts task %s", worker->status->name, task->task_id);
    if (task->options && *task->options->flow_sha256)
        submitted_flow_run(claim->flow, &context, &spec, world, &fault);
    else
        runner_run(&context, &spec, world, &fault);
    if (fault_has_reason(fault, PLANNER_REASON_UNUSABLE))
        worker->group->model_has_failed = true;
    /* The lease is kept until the records are delivered, or the cloud would mark the task as lost.
     */
    uplink_drain(context.resources.recorder.uplink, G_MAXINT, lease_guard(lease, DEADLINE_NEVER),
                 NULL);
    lease_stop(lease);

    const Pb__TaskFinished *ending = world->ending;
    if (!ending)
        report_failure(worker, arena, task->task_id, fault->message);
    g_message("task %s: %s%s%s", task->task_id,
              ending ? message_enum_name(arena, &pb__task_status__descriptor, ending->status)
                     : "error",
              fault ? ": " : "", fault ? fault->message : "");
    if (fault_is(fault, FAULT_UNAVAILABLE))
        return fault_pass(error, &fault);
    return true;
}

/* Keeps other commands off the device until `arena` is freed. */
static bool reserve_device(Worker *worker, Arena *arena, GError **error)
{
    DeviceSettings settings = worker->context->resources.device_settings;
    settings.wait_seconds = 0;
    return device_reserve(arena, &settings, worker->context->resources.stop, error);
}

/* False if the cloud could not be asked. The heartbeat logs that. */
static bool take_task(Worker *worker)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) fault = NULL;
    const DeviceContext *context = worker->context;
    Pb__ClaimTaskRequest *request = message_new(arena, &pb__claim_task_request__descriptor);
    request->device = worker->status;
    request->wait_ms = CLAIM_WAIT_MS;
    const Pb__ClaimTaskResponse *claim =
        CLOUD_CALL(context->cloud, arena, ClaimTask, claim_task, request,
                   deadline_within(context->resources.stop, CLAIM_WAIT_MS + CALL_MS), NULL);

    /* A claim that is dropped here goes back to the queue. */
    if (!device_server_version(arena, context->resources.device_settings.url,
                               context->resources.stop, &fault)) {
        set_health(worker, fault);
        return true;
    }
    if (!probe_model(worker, &fault)) {
        set_health(worker, fault);
        return true;
    }
    if (!claim || !claim->task)
        return claim != NULL;
    g_autoptr(Arena) reservation = arena_new();
    if (!reserve_device(worker, reservation, &fault)) {
        set_health(worker, fault);
        return true;
    }
    Deadline expiry;
    if (!start_task(&expiry, worker, arena, claim, &fault)) {
        g_warning("%s could not start its task: %s", worker->status->name, fault->message);
        return false;
    }

    worker->status->task_id = claim->task->task_id;
    heartbeat_set_device(worker->group->heartbeat, worker->status);
    run_task(worker, arena, claim, expiry, &fault);
    worker->status->task_id = NULL;
    g_clear_pointer(&reservation, arena_free);
    set_health(worker, fault);
    /* The probes miss some errors, such as the journal's. Without a pause, this
     * device would take every queued task and fail it, and a started task never runs again. */
    if (fault)
        retry_wait(&worker->faults, context->resources.stop, RETRY_BY_POLICY);
    else
        worker->faults.count = 0;
    return true;
}

static void *work(void *data)
{
    Worker *worker = data;
    Retry retry = {.first_ms = 100, .longest_ms = 1000};
    while (deadline_check(worker->context->resources.stop, NULL)) {
        if (!worker->status->healthy)
            await_health(worker);
        else if (take_task(worker))
            retry.count = 0;
        else
            retry_wait(&retry, worker->context->resources.stop, RETRY_BY_POLICY);
    }
    worker->status->healthy = false;
    worker->status->problem = "its host is stopping";
    heartbeat_set_device(worker->group->heartbeat, worker->status);
    worker->group->running--;
    return NULL;
}

Worker *worker_start(const DeviceSlot *slot, WorkerGroup *group)
{
    Worker *worker = g_new(Worker, 1);
    worker->device = slot->device;
    worker->context = &slot->context;
    worker->group = group;
    worker->faults = (Retry){.first_ms = 2000, .longest_ms = 300 * 1000};
    worker->arena = arena_new();
    worker->status = message_new(worker->arena, &pb__device__descriptor);
    worker->status->name = slot->device->name;
    worker->status->applies_options = true;
    MESSAGE_SET_LIST(worker->status, labels, slot->device->labels);
    heartbeat_set_device(worker->group->heartbeat, worker->status);
    group->running++;
    worker->thread = g_thread_new("device", work, worker);
    return worker;
}

void worker_join(Worker *worker)
{
    g_thread_join(worker->thread);
    arena_free(worker->arena);
    g_free(worker);
}
