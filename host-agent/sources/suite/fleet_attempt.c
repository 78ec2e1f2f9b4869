#include "suite/fleet_attempt.h"

#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"
#include "suite/failure.h"
#include "suite/fleet_case.h"

#include <stdio.h>
#include <string.h>

/* How long a cancelled task has to report its end. */
enum { CANCEL_WAIT_MS = 10000 };

typedef struct {
    CaseRun *run;
    const Submitter *submitter;
    Arena *arena;
    const Pb__Task *task; /* as it last stood */
    GPtrArray *records;   /* of its steps, in order */
} Attempt;

static const char *device_name(Arena *arena, const Pb__Task *task)
{
    return arena_printf(arena, "%s:%s", task->host, task->device ? task->device : "unknown");
}

static void on_task(void *context, const Pb__Task *task)
{
    Attempt *attempt = context;
    Arena *arena = attempt->arena;
    const char *name = text_printable(arena, attempt->run->test->name);
    if (*task->host && !*attempt->task->host)
        fprintf(stderr, "        started  %s, on %s\n", name,
                text_printable(arena, device_name(arena, task)));
    if (task->awaiting_approval_step &&
        task->awaiting_approval_step != attempt->task->awaiting_approval_step)
        fprintf(stderr,
                "        held     %s: step %d of task %s waits for an operator's approval\n", name,
                task->awaiting_approval_step, text_printable(arena, task->task_id));
    attempt->task = message_copy(arena, &task->base);
}

static void on_event(void *context, const World *world G_GNUC_UNUSED, const Event *event)
{
    Attempt *attempt = context;
    g_ptr_array_add(attempt->records, message_copy(attempt->arena, event_record(event)));
}

/* From its first step. NULL if its end is not known. */
static World *follow(Attempt *attempt, GError **error)
{
    World *world = world_new(attempt->run->arena, attempt->task->task_id);
    attempt->records = arena_list(attempt->arena);
    const RemoteTaskListener listener = {on_task, on_event, attempt};
    return remote_task_follow(attempt->submitter, world, listener, error) ? world : NULL;
}

static bool fetch_report(const Attempt *attempt, GError **error)
{
    Pb__GetFlowReportRequest *request =
        message_new(attempt->arena, &pb__get_flow_report_request__descriptor);
    request->task_id = attempt->task->task_id;
    g_autoptr(GError) cause = NULL;
    const Pb__GetFlowReportResponse *response =
        submitter_call(attempt->submitter, attempt->arena, "TaskService/GetFlowReport",
                       &request->base, &pb__get_flow_report_response__descriptor, &cause);
    if (response && response->report)
        fleet_case_take_report(attempt->run, response->report);
    if (!response && !fault_is(cause, FAULT_NOT_FOUND))
        return fault_pass(error, &cause);
    return true;
}

/* A step may have none. */
static void fetch_screenshot(const Attempt *attempt, const WorldEvent *step)
{
    Pb__GetScreenshotRequest *request =
        message_new(attempt->arena, &pb__get_screenshot_request__descriptor);
    request->task_id = attempt->task->task_id;
    request->step_index = step->step_index;
    const Pb__GetScreenshotResponse *response =
        submitter_call(attempt->submitter, attempt->arena, "TaskService/GetScreenshot",
                       &request->base, &pb__get_screenshot_response__descriptor, NULL);
    if (response && response->screenshot && response->screenshot->image)
        g_ptr_array_add(attempt->records, response->screenshot);
}

/* With the screenshots that a report shows. A host that shares this journal has written it already.
 */
static bool copy_to_journal(const Attempt *attempt, Journal *journal, GError **error)
{
    const World *world = attempt->run->last.world;
    const WorldEvent *failing = failure_find_step(&attempt->run->last);
    if (failing)
        fetch_screenshot(attempt, failing);
    if (failing && failing != world_last_event(world))
        fetch_screenshot(attempt, world_last_event(world));

    Pb__TaskStarted *start = message_new(attempt->arena, &pb__task_started__descriptor);
    start->task_id = world->task_id;
    start->goal = world->goal;
    start->history = attempt->task->history;
    start->started_at = attempt->task->started_at;
    g_ptr_array_insert(attempt->records, 0, start);
    g_ptr_array_add(attempt->records, (void *)world->ending);
    JournalEntry *entries = ARENA_NEW(attempt->arena, JournalEntry, attempt->records->len);
    for (guint i = 0; i < attempt->records->len; i++)
        entries[i].event = event_new(attempt->arena, attempt->records->pdata[i]);
    g_autoptr(GError) cause = NULL;
    if (!journal_append(journal, entries, attempt->records->len, &cause) &&
        !fault_is(cause, FAULT_ALREADY_EXISTS))
        return fault_pass(error, &cause);
    return true;
}

/* Reports name a run's device by its slot. */
static void set_device(CaseRun *run, const Pb__Task *task)
{
    DeviceConfig *device = ARENA_NEW(run->arena, DeviceConfig, 1);
    device->name = text_printable(run->arena, device_name(run->arena, task));
    DeviceSlot *slot = ARENA_NEW(run->arena, DeviceSlot, 1);
    slot->device = device;
    run->slot = slot;
}

static void explain_missing_summary(World *world, const Pb__Task *task)
{
    Pb__TaskFinished *ending = message_copy(world->arena, &world->ending->base);
    if (task->status == PB__TASK_STATUS__TASK_STATUS_LOST)
        ending->summary = "the task is lost: its host has stopped reporting";
    else if (!ending->summary && task->history == PB__HISTORY__HISTORY_NOT_REPORTED)
        ending->summary = "its host keeps the details; start that with --report-decisions";
    world->ending = ending;
}

static void take_ending(Attempt *attempt, World *world, Journal *journal)
{
    CaseRun *run = attempt->run;
    explain_missing_summary(world, attempt->task);
    run->last = (CaseAttempt){.world = world, .report.arena = run->arena};
    run->milliseconds += attempt->task->duration_ms;
    set_device(run, attempt->task);
    g_autoptr(GError) error = NULL;
    if (!fetch_report(attempt, &error))
        g_warning("the recordings of task %s are not saved: %s", world->task_id, error->message);
    g_clear_error(&error);
    if (!copy_to_journal(attempt, journal, &error))
        g_warning("the report lacks the steps of task %s: %s", world->task_id, error->message);
}

void fleet_attempt_skip(CaseRun *run, const char *fault)
{
    if (run->earlier->len == 0) {
        run->last.fault = fault ? text_mend(run->arena, fault, strlen(fault)) : NULL;
        return;
    }
    /* A retry that did not happen leaves the attempt before it as the last. */
    run->last = *(CaseAttempt *)g_ptr_array_steal_index(run->earlier, run->earlier->len - 1);
    if (fault)
        g_warning("%s was not retried: %s", run->test->name, fault);
}

static const char *explain_not_started(const Attempt *attempt, const char *waiting_reason)
{
    if (attempt->task->status == PB__TASK_STATUS__TASK_STATUS_CANCELLED)
        return "it was cancelled before it started";
    return arena_printf(attempt->arena, "no device started it within --queue-seconds%s%s",
                        *waiting_reason ? ": " : "", waiting_reason);
}

bool fleet_attempt_run(CaseRun *run, const Submitter *submitter, Journal *journal,
                       const Pb__SubmitTaskRequest *request)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Attempt attempt = {.run = run, .submitter = submitter, .arena = arena};
    const Pb__Task *queued = remote_task_submit(submitter, arena, request, &error);
    World *world = NULL;
    if (queued) {
        Pb__Task *unstarted = message_copy(arena, &queued->base);
        unstarted->host = "";
        attempt.task = unstarted;
        world = follow(&attempt, &error);
    }

    /* What is left to do must not be cut short by the stop signal. */
    const bool is_stopped = !deadline_check(submitter->stop, NULL);
    Submitter closing = {submitter->cloud, submitter->patience_ms, DEADLINE_NEVER};
    attempt.submitter = &closing;
    const bool is_cancelled = !world && remote_task_cancel(submitter, request->task_id, NULL);
    if (is_cancelled && is_stopped && queued) {
        closing.stop = deadline_within(DEADLINE_NEVER, CANCEL_WAIT_MS);
        world = follow(&attempt, NULL);
    }

    if (world && *attempt.task->host) {
        take_ending(&attempt, world, journal);
        return true;
    }
    if (is_stopped && (world || !queued))
        fleet_attempt_skip(run, NULL);
    else if (world)
        fleet_attempt_skip(run, explain_not_started(&attempt, queued->waiting_reason));
    else
        fleet_attempt_skip(run, arena_printf(arena, "task %s has no result: %s", request->task_id,
                                             error->message));
    return false;
}
