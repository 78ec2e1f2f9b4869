#include "task/task.h"

#include "base/fault.h"
#include "flow/check.h"
#include "flow/page.h"
#include "flow/steps.h"
#include "message/message.h"
#include "secrets/secrets.h"
#include "task/follow.h"
#include "task/life.h"
#include "task/memory.h"

#include <string.h>

/* Where the model steers by the picture, the list may stay the same while the screen does not. */
static const char *view_of(const Run *run, const Step *step)
{
    const Screen *screen = device_screen(run->device);
    const char *list = arena_printf(step->arena, "%s%" G_GINT64_FORMAT,
                                    screen_render(step->arena, screen), screen->scroll);
    if (!step->snapshot || !step->snapshot->is_for_model || !step->snapshot->for_model)
        return list;
    ProtobufCBinaryData png = step->snapshot->for_model->data;
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, png.data, png.len);
    return arena_printf(step->arena, "%s%s", list, digest);
}

static bool take_model_step(Pb__TaskFinished *ending, Run *run, Step *step, GError **error)
{
    step_photograph(run, step);
    ProgressState progress = progress_see(run->progress, view_of(run, step));
    if (progress != PROGRESS_FINE)
        step->complaint = progress_complaint(step->arena, run->progress);
    if (progress == PROGRESS_STUCK) {
        life_end_as(
            ending, STATUS(FAILED),
            arena_printf(run->arena, "stopped in a loop with no progress: %s", step->complaint));
        return true;
    }
    if (!step_decide(run, step, error) || !step_act(run, step, error))
        return false;
    if (!tool_has(step->tool, TOOL_WAITS))
        progress_act(run->progress,
                     world_describe_action(step->arena, world_last_event(run->world)));
    return true;
}

/* Sets the ending's status if this step is the last. */
static bool take_step(Pb__TaskFinished *ending, Run *run, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Step step = {.arena = arena, .index = (int)run->world->events->len + 1};
    if (!follow_decide(run, &step, error) ||
        !(step.tool ? step_record(run, &step, error) && step_act(run, &step, error)
                    : take_model_step(ending, run, &step, error)))
        return false;
    run->searches += step.is_search;
    life_end_by_finish(ending, run->world);
    return true;
}

static const char *describe_limit(Arena *arena, gint64 limit, const char *unit)
{
    return arena_printf(arena, "stopped at the limit on %s: --max-%s is %" G_GINT64_FORMAT, unit,
                        unit, limit);
}

/* NULL if the task may go on. */
static const char *limit_reached(Arena *arena, const Run *run)
{
    const Task *task = run->task;
    if (run->world->events->len - run->searches >= task->max_steps)
        return describe_limit(arena, task->max_steps, "steps");
    if (task->max_tokens > 0 && run->world->tokens >= (guint64)task->max_tokens)
        return describe_limit(arena, task->max_tokens, "tokens");
    if (deadline_left_ms(run->deadline) == 0)
        return describe_limit(arena, task->max_seconds, "seconds");
    return NULL;
}

static bool take_steps(Pb__TaskFinished *ending, Run *run, GError **error)
{
    while (!ending->status) {
        g_autoptr(GError) cause = NULL;
        const char *limit = limit_reached(run->arena, run);
        if (limit)
            life_end_as(ending, STATUS(FAILED), limit);
        else if (run->task->wind_down && !deadline_check(*run->task->wind_down, NULL))
            life_end_as(ending, STATUS(CANCELLED), "its host was shut down");
        else if (deadline_check(run->deadline, &cause))
            take_step(ending, run, &cause);
        /* The next round tells of a time limit. */
        if (cause && deadline_left_ms(run->deadline) > 0)
            return FAULT(error,
                         fault_is(cause, FAULT_CANCELLED) ? FAULT_CANCELLED : FAULT_UNAVAILABLE,
                         "%s", cause->message);
    }
    return true;
}

bool task_check(const Task *task, GError **error)
{
    if (task->app && !scope_allows(task->scope, task->app))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "--app is not among the apps and sites of --allow");
    if (task->app_is_foreign && !device_may_visit(&task->device, task->app))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "app must start with http:// or https:// for a browser");
    g_autoptr(Arena) arena = arena_new();
    const Skill *file = task->skills.file;
    return secrets_check(task->device.secrets, "the goal", task->goal, error) &&
           (!file ||
            secrets_check(task->device.secrets, "the skill", flow_typed_texts(arena, file), error));
}

static bool check_platform(const Skill *file, const Screen *screen, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const ProtobufCEnumDescriptor *type = &pb__platform__descriptor;
    if (file->platform && file->platform != page_platform(screen))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "the skill is for %s and the device is %s; change its platform, or the device",
                     message_enum_name(arena, type, file->platform),
                     message_enum_name(arena, type, page_platform(screen)));
    return flow_check(file, page_platform(screen), error);
}

/* A claim of success stands only if the screen bears it out. */
static bool apply_checks(Pb__TaskFinished *ending, Run *run, GError **error)
{
    const Skill *checks = run->task->checks;
    if (!checks || ending->status != STATUS(SUCCEEDED))
        return true;
    g_autoptr(GError) fault = NULL;
    const Deadline patience = run_patience(run);
    CheckContext evidence = {.values = skill_examples(run->arena, checks)};
    const char *mismatch;
    do {
        evidence.screen = device_screen(run->device);
        mismatch = run_is_in_scope(run) ? checks_find_mismatch(run->arena, checks->final_signs,
                                                               checks->n_final_signs, &evidence)
                                        : RUN_OUT_OF_SCOPE;
    } while (mismatch && run_await_change(run, run->arena, patience, &fault));
    if (mismatch)
        life_end_as(ending, STATUS(FAILED),
                    arena_printf(run->arena, "a check failed: %s", mismatch));
    return !fault || fault_pass(error, &fault);
}

static bool steer(Pb__TaskFinished *ending, Run *run, bool resumes, GError **error)
{
    if (resumes)
        run->briefing = "This task was cut off, and is now resumed. The app may have started "
                        "afresh, so judge from the screen what has been done.";
    else
        memory_recall(run);
    if (!run->following.is_steering && !run->planner)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "no skill has this goal's wording on this device, and no model is set; set "
                     "AI_PLANNER_MODEL and its key");
    if (run->following.is_steering && run->task->skills.forbids_repair)
        run->planner = NULL;

    bool has_run = take_steps(ending, run, error) && apply_checks(ending, run, error);
    memory_keep(run, ending);
    return has_run;
}

static bool drive(Pb__TaskFinished *ending, Arena *arena, const Task *task, Recorder *recorder,
                  bool resumes, Deadline stop, GError **error)
{
    if (!task_check(task, error))
        return false;
    const Deadline guarded = lease_guard(task->lease, stop);
    g_autoptr(Device) own =
        task->lent_device ? NULL : device_open(&task->device, task->app, guarded, error);
    Device *device = own ? own : task->lent_device;
    if (!device ||
        (task->skills.file && !check_platform(task->skills.file, device_screen(device), error)))
        return false;
    if (device_screen(device)->kind != SCREEN_WEB && strstr(task->goal, "{{secret:"))
        g_message("Appium's debug log can quote a secret that the app shows; start it with "
                  "--log-level info");
    Run run = run_new(arena, task, recorder, device, guarded);
    return steer(ending, &run, resumes, error);
}

bool task_run(const Task *task, Recorder *recorder, Deadline stop, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) cause = NULL;
    const World *world = recorder->world;
    const bool resumes = world->history != PB__HISTORY__HISTORY_UNSPECIFIED;
    if (!(resumes ? life_record_cut(recorder, error) : life_record_start(task, recorder, error)))
        return false;

    const guint steps_before = world->events->len;
    Pb__TaskFinished *ending = message_new(arena, &pb__task_finished__descriptor);
    if (!life_end_by_finish(ending, world) &&
        !drive(ending, arena, task, recorder, resumes, stop, &cause)) {
        /* A wrong flag must not cost the chance to resume. */
        if (resumes && world->events->len == steps_before && !fault_is(cause, FAULT_CANCELLED))
            return fault_pass(error, &cause);
        life_end_by_fault(ending, task, &cause);
    }
    return life_record_end(ending, recorder, error) && (!cause || fault_pass(error, &cause));
}
