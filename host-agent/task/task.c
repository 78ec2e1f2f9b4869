#include "task/task.h"

#include "base/fault.h"
#include "message/message.h"
#include "secrets/secrets.h"
#include "task/final_checks.h"
#include "task/lifecycle.h"
#include "task/loop.h"
#include "task/wait.h"

#include <string.h>

struct TaskInProgress {
    Loop loop;
    Device *own_device; /* NULL if the resources have an open one */
    bool is_ready;      /* the device is open, and the decider and the observer have started */
};

/* A screen shows a secret as its placeholder. A check for the secret's value, or for a placeholder
 * that is not set, could never see it. */
static bool check_secrets_in(const CheckList *checks, const ScreenSecret *secrets, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    for (guint i = 0; checks && i < checks->len; i++) {
        const char *text = check_filled_text(arena, checks->pdata[i]);
        if (!secrets_check(secrets, "a check", text, error))
            return false;
        if (!g_str_equal(secret_mask(arena, secrets, text), text))
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "a check has the value of a secret in it; write {{secret:NAME}} instead");
    }
    return true;
}

bool task_check(const TaskSpec *spec, const DeviceSettings *device_settings, GError **error)
{
    if (spec->app && !scope_allows(spec->scope, spec->app))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "--app is not among the apps and sites of --allow");
    if (spec->app_is_untrusted && !device_may_visit(device_settings, spec->app))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "app must start with http:// or https:// for a browser");
    const ScreenSecret *secrets = device_settings->secrets;
    if (!secrets_check(secrets, "the goal", spec->goal, error))
        return false;
    if (!check_secrets_in(spec->checks, secrets, error))
        return false;
    return check_secrets_in(spec->until, secrets, error);
}

static bool open_device(TaskInProgress *task, GError **error)
{
    Run *run = &task->loop.run;
    const TaskResources *resources = run->resources;
    const Deadline stop = lease_guard(resources->lease, resources->stop);
    run->device = resources->open_device;
    if (!run->device) {
        task->own_device = device_open(&resources->device_settings, run->spec->app, stop, error);
        run->device = task->own_device;
    }
    if (!run->device)
        return false;

    const gint64 seconds = run->spec->limits.seconds;
    run->deadline = seconds > 0 ? deadline_within(stop, seconds * 1000) : stop;
    if (run_screen(run)->kind != SCREEN_WEB && strstr(run->spec->goal, "{{secret:"))
        g_message("Appium's debug log can quote a secret that the app shows; start it with "
                  "--log-level info");
    return true;
}

static bool get_ready(TaskInProgress *task, GError **error)
{
    Loop *loop = &task->loop;
    const Run *run = &loop->run;
    if (!task_check(run->spec, &run->resources->device_settings, error))
        return false;
    const bool asks =
        check_list_needs_model(run->spec->checks) || check_list_needs_model(run->spec->until);
    if (asks && !run->resources->asker)
        return FAULT(error, FAULT_INVALID_ARGUMENT, WAIT_ASK_NEEDS_MODEL);
    if (!open_device(task, error))
        return false;
    if (loop->decider->start && !loop->decider->start(loop->decider, run, error))
        return false;
    if (loop->observer)
        loop->observer->on_start(loop->observer, run);
    task->is_ready = true;
    return true;
}

static bool end_task(TaskInProgress *task, GError **error)
{
    Loop *loop = &task->loop;
    const Run *run = &loop->run;
    if (task->is_ready && loop->observer)
        loop->observer->on_end(loop->observer, run, loop->ending);
    g_clear_pointer(&task->own_device, device_close);
    return lifecycle_journal_end(&run->resources->recorder, run->world, loop->ending, error);
}

/* Always returns false, with `*cause` or with the journal's own error. */
static bool end_with_error(TaskInProgress *task, GError **cause, GError **error)
{
    const Run *run = &task->loop.run;
    /* A resumed task that has done nothing gets no ending, so that it can be resumed again once a
     * wrong flag is fixed. */
    const bool stays_resumable = run->is_resumed && run->world->events->len == run->steps_before &&
                                 !fault_is(*cause, FAULT_CANCELLED);
    if (stays_resumable) {
        g_clear_pointer(&task->own_device, device_close);
        return fault_pass(error, cause);
    }
    lifecycle_set_ending_from_error(task->loop.ending, run->resources->lease, cause);
    if (!end_task(task, error))
        return false;
    return fault_pass(error, cause);
}

static bool journal_start(const Run *run, GError **error)
{
    const Recorder *recorder = &run->resources->recorder;
    if (run->is_resumed)
        return lifecycle_journal_interruption(recorder, run->world, error);
    return lifecycle_journal_start(run->resources, run->world, run->spec, error);
}

/* For a task that was cut off after its last step. If its checks were still to be applied, it goes
 * on, because the new session may have left the screen that they are about. */
static void restore_ending(Loop *loop)
{
    const TaskSpec *spec = loop->run.spec;
    const bool has_checks = !check_list_is_empty(spec->checks) || !check_list_is_empty(spec->until);
    Pb__TaskFinished ending = *loop->ending;
    lifecycle_set_ending_from_last_step(&ending, loop->run.world);
    if (ending.status != TASK_STATUS(SUCCEEDED) || !has_checks)
        *loop->ending = ending;
}

TaskInProgress *task_start(Arena *arena, const Task *parts, World *world, GError **error)
{
    TaskInProgress *task = ARENA_NEW(arena, TaskInProgress, 1);
    Loop *loop = &task->loop;
    loop->run = (Run){
        .arena = arena,
        .spec = parts->spec,
        .resources = parts->resources,
        .world = world,
        .is_resumed = world->history != PB__HISTORY__HISTORY_UNSPECIFIED,
        .steps_before = world->events->len,
        .last_change = arena_string(arena),
        .last_picture = arena_string(arena),
    };
    loop->decider = parts->decider;
    loop->observer = parts->observer;
    loop->ending = message_new(arena, &pb__task_finished__descriptor);
    if (!journal_start(&loop->run, error))
        return NULL;

    g_autoptr(GError) cause = NULL;
    restore_ending(loop);
    if (!loop->ending->status && !get_ready(task, &cause)) {
        end_with_error(task, &cause, error);
        return NULL;
    }
    return task;
}

bool task_advance(TaskInProgress *task, GError **error)
{
    Loop *loop = &task->loop;
    g_autoptr(GError) cause = NULL;
    if (!loop->ending->status && !loop_iterate(loop, &cause))
        return end_with_error(task, &cause, error);
    if (!loop->ending->status)
        return true;
    if (loop->ending->status == TASK_STATUS(SUCCEEDED) &&
        !final_checks_apply(loop->ending, &loop->run, &cause))
        return end_with_error(task, &cause, error);
    if (loop->ending->status == TASK_STATUS(SUCCEEDED) && loop->decider->has_verified)
        loop->ending->verified |= loop->decider->has_verified(loop->decider);
    return end_task(task, error);
}

bool task_cancel(TaskInProgress *task, const char *reason, GError **error)
{
    if (task->loop.run.world->ending)
        return true;
    lifecycle_set_ending(task->loop.ending, TASK_STATUS(CANCELLED), reason);
    return end_task(task, error);
}

const char *task_last_change(const TaskInProgress *task)
{
    return task->loop.run.last_change->str;
}

bool task_run(const Task *parts, World *world, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    TaskInProgress *task = task_start(arena, parts, world, error);
    if (!task)
        return false;
    while (!world->ending) {
        if (!task_advance(task, error))
            return false;
    }
    return true;
}
