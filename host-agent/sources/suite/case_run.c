#include "suite/case_run.h"

#include "base/fault.h"
#include "base/text.h"
#include "flow/page.h"
#include "suite/folder.h"
#include "suite/skill_files.h"

#include <string.h>

CaseRun *case_new(Arena *arena, const SuiteCase *test, CaseOptions options, GError **error)
{
    if (options.uses_skills && !skill_files_check(test, error))
        return NULL;
    Arena *own = arena_adopt(arena, arena_new(), (GDestroyNotify)arena_free);
    CaseRun *run = ARENA_NEW(arena, CaseRun, 1);
    *run = (CaseRun){
        .arena = own,
        .test = test,
        .options = options,
        .slots = arena_list(arena),
        .last.report.arena = own,
        .earlier = arena_list(own),
        .recordings = {test->suite->files, arena_list(own)},
        .saved = arena_list(own),
    };
    return run;
}

bool case_suits(const SuiteCase *test, const DeviceConfig *device)
{
    for (guint i = 0; i < test->labels->len; i++) {
        if (!g_ptr_array_find_with_equal_func(device->labels, test->labels->pdata[i], g_str_equal,
                                              NULL))
            return false;
    }
    const Screen expected = {.kind = device_guess_kind(device->capabilities)};
    return !test->skill || !test->skill->platform ||
           test->skill->platform == page_platform(&expected);
}

bool case_refuse_devices(const SuiteCase *test, GError **error)
{
    return FAULT(error, FAULT_INVALID_ARGUMENT,
                 "line %d: no device has this case's labels%s; see --labels and --devices",
                 test->line,
                 test->skill && test->skill->platform ? " and its skill's platform" : "");
}

static TaskSpec spec_for(const SuiteCase *test, const DeviceSlot *slot)
{
    TaskSpec spec = slot->context.defaults;
    spec.goal = test->goal;
    spec.origin = TASK_ORIGIN(SUITE);
    spec.app = slot->device->app;
    return spec;
}

static CaseTask task_for(CaseRun *run)
{
    return (CaseTask){run->test, run->options.uses_skills ? &run->recordings : NULL,
                      run->options.heals, &run->last.report};
}

bool case_check(CaseRun *run, const DeviceSlot *slot, GError **error)
{
    const CaseTask task = task_for(run);
    const TaskSpec spec = spec_for(run->test, slot);
    return case_task_check(&task, &slot->context, &spec, error);
}

/* Returns as case_run does. */
static bool attempt(CaseRun *run, const DeviceSlot *slot)
{
    g_autoptr(GError) error = NULL;
    World *world = world_new(run->arena, event_new_task_id(run->arena));
    run->last = (CaseAttempt){.world = world, .report.arena = run->arena};
    const CaseTask task = task_for(run);
    const TaskSpec spec = spec_for(run->test, slot);
    if (!case_task_run(&task, &slot->context, &spec, world, &error))
        run->last.fault = text_mend(run->arena, error->message, strlen(error->message));
    return !fault_is(error, FAULT_UNAVAILABLE) || world->events->len > 0;
}

/* Whoever cancelled it does not want it again. */
static bool may_retry(const CaseRun *run)
{
    const Pb__TaskFinished *ending = run->last.world->ending;
    if (case_attempt_verdict(&run->last) == CASE_PASSED || run->earlier->len >= run->test->retries)
        return false;
    return !ending || ending->status != PB__TASK_STATUS__TASK_STATUS_CANCELLED;
}

bool case_begin_retry(CaseRun *run, Deadline stop)
{
    if (!may_retry(run) || !deadline_check(stop, NULL))
        return false;
    CaseAttempt *earlier = ARENA_NEW(run->arena, CaseAttempt, 1);
    *earlier = run->last;
    g_ptr_array_add(run->earlier, earlier);
    return true;
}

bool case_run(CaseRun *run, const DeviceSlot *slot)
{
    const gint64 start = g_get_monotonic_time();
    run->slot = slot;
    bool is_up = attempt(run, slot);
    while (case_begin_retry(run, slot->context.resources.stop))
        is_up = attempt(run, slot);
    run->milliseconds = deadline_elapsed_ms(start);
    return is_up;
}

void case_save_recordings(CaseRun *run)
{
    for (guint i = 0; i < run->recordings.unsaved->len; i++) {
        const NewRecording *recording = run->recordings.unsaved->pdata[i];
        g_autoptr(GError) error = NULL;
        const char *path = folder_write_recording(run->arena, run->test->suite, recording, &error);
        if (!path) {
            g_warning("the task is not kept as a skill: %s", error->message);
            continue;
        }
        SavedRecording *saved = ARENA_NEW(run->arena, SavedRecording, 1);
        *saved = (SavedRecording){path, recordings_list_changes(run->arena, recording)};
        g_ptr_array_add(run->saved, saved);
    }
}

CaseVerdict case_attempt_verdict(const CaseAttempt *attempt)
{
    if (!attempt->world)
        return attempt->fault ? CASE_ERROR : CASE_SKIPPED;
    const Pb__TaskStatus status = attempt->world->ending ? attempt->world->ending->status : 0;
    if (status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED)
        return CASE_PASSED;
    return status == PB__TASK_STATUS__TASK_STATUS_FAILED ? CASE_FAILED : CASE_ERROR;
}

CaseVerdict case_verdict(const CaseRun *run)
{
    if (run->options.fails_flaky && case_is_flaky(run))
        return CASE_FAILED;
    return case_attempt_verdict(&run->last);
}

const char *case_verdict_name(CaseVerdict verdict)
{
    static const char *const names[] = {"passed", "failed", "error", "skipped"};
    return names[verdict];
}

const char *case_attempt_summary(const CaseAttempt *attempt)
{
    if (case_attempt_verdict(attempt) == CASE_SKIPPED)
        return "the suite was interrupted";
    const Pb__TaskFinished *ending = attempt->world ? attempt->world->ending : NULL;
    const char *summary = ending ? ending->summary : attempt->fault;
    return summary ? summary : "";
}

const char *case_summary(const CaseRun *run)
{
    if (!case_is_flaky(run))
        return case_attempt_summary(&run->last);
    return arena_printf(run->arena, "it passed only at attempt %u; before that: %s",
                        run->earlier->len + 1,
                        case_attempt_summary(run->earlier->pdata[run->earlier->len - 1]));
}

bool case_is_flaky(const CaseRun *run)
{
    return case_attempt_verdict(&run->last) == CASE_PASSED && run->earlier->len > 0;
}

bool case_is_healed(const CaseRun *run)
{
    bool is_healed = run->last.report.is_healed;
    for (guint i = 0; i < run->earlier->len; i++)
        is_healed |= ((const CaseAttempt *)run->earlier->pdata[i])->report.is_healed;
    return is_healed && case_attempt_verdict(&run->last) == CASE_PASSED;
}

bool case_is_verified(const CaseRun *run)
{
    return case_attempt_verdict(&run->last) == CASE_PASSED && run->last.world->ending->verified;
}

void case_count(guint counts[CASE_VERDICTS], const GPtrArray *runs)
{
    for (CaseVerdict verdict = 0; verdict < CASE_VERDICTS; verdict++)
        counts[verdict] = 0;
    for (guint i = 0; i < runs->len; i++)
        counts[case_verdict(runs->pdata[i])]++;
}
