#include "suite/case.h"

#include "base/fault.h"
#include "base/text.h"
#include "flow/page.h"
#include "suite/stash.h"

#include <string.h>

CaseRun *case_new(Arena *arena, const SuiteCase *test, CaseRules rules, GError **error)
{
    CaseRun *run = ARENA_NEW(arena, CaseRun, 1);
    run->arena = arena_adopt(arena, arena_new(), (GDestroyNotify)arena_free);
    run->test = test;
    run->benches = arena_list(arena);
    run->skills = rules.uses_skills ? stash_load(run->arena, test, error) : arena_list(run->arena);
    return run->skills ? run : NULL;
}

static bool is_for(const Skill *skill, const Bench *bench)
{
    const Screen expected = {.kind = device_guess_kind(bench->device->capabilities)};
    return !skill->platform || skill->platform == page_platform(&expected);
}

static bool has_skill_for(const CaseRun *run, const Bench *bench)
{
    for (guint i = 0; i < run->skills->len; i++) {
        if (is_for(run->skills->pdata[i], bench))
            return true;
    }
    return false;
}

bool case_suits(const SuiteCase *test, const Bench *bench)
{
    for (guint i = 0; i < test->labels->len; i++) {
        if (!g_ptr_array_find_with_equal_func(bench->device->labels, test->labels->pdata[i],
                                              g_str_equal, NULL))
            return false;
    }
    return !test->skill || is_for(test->skill, bench);
}

static bool keep(void *context, const Skill *skill, GError **error)
{
    CaseRun *run = context;
    run->saved = stash_save(run->arena, run->test, skill, error);
    return run->saved != NULL;
}

static Task task_for(CaseRun *run, const Bench *bench, CaseRules rules)
{
    const SuiteCase *test = run->test;
    Task task = bench->station.task;
    task.goal = test->goal;
    task.app = test->app ? test->app : bench->device->app;
    task.checks = test->checks;
    task.skills = (TaskSkills){
        .file = test->skill,
        .values = test->values,
        .own = run->skills,
        .keep = rules.uses_skills ? keep : NULL,
        .context = run,
        .forbids_repair = !rules.heals,
    };
    return task;
}

bool case_check(CaseRun *run, const Bench *bench, CaseRules rules, GError **error)
{
    const Task task = task_for(run, bench, rules);
    bool is_fine =
        task_check(&task, error) &&
        (task.planner || task.skills.file || has_skill_for(run, bench) ||
         FAULT(error, FAULT_FAILED_PRECONDITION, "this goal has no skill %s",
               run->skills->len > 0 ? arena_printf(run->arena, "for %s", bench->device->name)
                                    : "yet"));
    g_prefix_error(error, "line %d: ", run->test->line);
    return is_fine;
}

bool case_run(CaseRun *run, const Bench *bench, CaseRules rules)
{
    g_autoptr(GError) fault = NULL;
    const gint64 start = g_get_monotonic_time();
    const Task task = task_for(run, bench, rules);
    Recorder recorder = bench->station.recorder;
    run->world = recorder.world = world_new(run->arena, event_new_task_id(run->arena));
    run->bench = bench;
    station_run(&bench->station, &task, &recorder, &fault);
    run->fault = fault ? text_mend(run->arena, fault->message, strlen(fault->message)) : NULL;
    run->milliseconds = deadline_elapsed_ms(start);
    return !fault_is(fault, FAULT_UNAVAILABLE) || run->world->events->len > 0;
}

CaseVerdict case_verdict(const CaseRun *run)
{
    if (!run->world)
        return CASE_SKIPPED;
    Pb__TaskStatus status = run->world->ending ? run->world->ending->status : 0;
    return status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED ? CASE_PASSED
           : status == PB__TASK_STATUS__TASK_STATUS_FAILED  ? CASE_FAILED
                                                            : CASE_ERROR;
}

const char *case_verdict_name(CaseVerdict verdict)
{
    static const char *const names[] = {"passed", "failed", "error", "skipped"};
    return names[verdict];
}

const char *case_summary(const CaseRun *run)
{
    if (!run->world)
        return "the suite was interrupted";
    const char *summary = run->world->ending ? run->world->ending->summary : run->fault;
    return summary ? summary : "";
}

void case_count(guint counts[CASE_VERDICTS], const GPtrArray *runs)
{
    for (CaseVerdict verdict = 0; verdict < CASE_VERDICTS; verdict++)
        counts[verdict] = 0;
    for (guint i = 0; i < runs->len; i++)
        counts[case_verdict(runs->pdata[i])]++;
}
