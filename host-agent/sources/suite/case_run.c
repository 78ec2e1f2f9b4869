#include "suite/case_run.h"

#include "base/fault.h"
#include "base/text.h"
#include "flow/page.h"
#include "suite/skill_files.h"

#include <string.h>

CaseRun *case_new(Arena *arena, const SuiteCase *test, CaseOptions options, GError **error)
{
    CaseRun *run = ARENA_NEW(arena, CaseRun, 1);
    run->arena = arena_adopt(arena, arena_new(), (GDestroyNotify)arena_free);
    run->test = test;
    run->slots = arena_list(arena);
    run->skills =
        options.uses_skills ? skill_files_load(run->arena, test, error) : arena_list(run->arena);
    return run->skills ? run : NULL;
}

static bool is_for(const Skill *skill, const DeviceSlot *slot)
{
    const Screen expected = {.kind = device_guess_kind(slot->device->capabilities)};
    return !skill->platform || skill->platform == page_platform(&expected);
}

static bool has_skill_for(const CaseRun *run, const DeviceSlot *slot)
{
    for (guint i = 0; i < run->skills->len; i++) {
        if (is_for(run->skills->pdata[i], slot))
            return true;
    }
    return false;
}

bool case_suits(const SuiteCase *test, const DeviceSlot *slot)
{
    for (guint i = 0; i < test->labels->len; i++) {
        if (!g_ptr_array_find_with_equal_func(slot->device->labels, test->labels->pdata[i],
                                              g_str_equal, NULL))
            return false;
    }
    return !test->skill || is_for(test->skill, slot);
}

static bool save_skill(void *context, const Skill *skill, GError **error)
{
    CaseRun *run = context;
    run->saved = skill_files_save(run->arena, run->test, skill, error);
    return run->saved != NULL;
}

static TaskSpec spec_for(const SuiteCase *test, const DeviceSlot *slot)
{
    TaskSpec spec = slot->context.defaults;
    spec.goal = test->goal;
    spec.origin = TASK_ORIGIN(SUITE);
    spec.app = test->app ? test->app : slot->device->app;
    spec.checks = test->checks;
    return spec;
}

static DeviceContext context_for(CaseRun *run, const DeviceSlot *slot, CaseOptions options)
{
    DeviceContext context = slot->context;
    context.skills = (SkillOptions){
        .source = {.file = run->test->skill,
                   .file_values = run->test->values,
                   .candidates = run->skills,
                   .variables = run->test->variables},
        .destination = {.save = options.uses_skills ? save_skill : NULL, .context = run},
        .forbids_repair = !options.heals,
    };
    return context;
}

static bool check_has_decider(const CaseRun *run, const DeviceSlot *slot, GError **error)
{
    if (slot->context.model.planner || run->test->skill || has_skill_for(run, slot))
        return true;
    if (run->skills->len == 0)
        return FAULT(error, FAULT_FAILED_PRECONDITION, "this goal has no skill yet");
    return FAULT(error, FAULT_FAILED_PRECONDITION, "this goal has no skill for %s",
                 slot->device->name);
}

bool case_check(CaseRun *run, const DeviceSlot *slot, CaseOptions options, GError **error)
{
    const DeviceContext context = context_for(run, slot, options);
    const TaskSpec spec = spec_for(run->test, slot);
    if (runner_check(&context, &spec, error) && check_has_decider(run, slot, error))
        return true;
    g_prefix_error(error, "line %d: ", run->test->line);
    return false;
}

bool case_run(CaseRun *run, const DeviceSlot *slot, CaseOptions options)
{
    g_autoptr(GError) error = NULL;
    const gint64 start = g_get_monotonic_time();
    const DeviceContext context = context_for(run, slot, options);
    const TaskSpec spec = spec_for(run->test, slot);
    World *world = world_new(run->arena, event_new_task_id(run->arena));
    run->world = world;
    run->slot = slot;
    if (!runner_run(&context, &spec, world, &error))
        run->fault = text_mend(run->arena, error->message, strlen(error->message));
    run->milliseconds = deadline_elapsed_ms(start);
    return !fault_is(error, FAULT_UNAVAILABLE) || world->events->len > 0;
}

CaseVerdict case_verdict(const CaseRun *run)
{
    if (!run->world)
        return CASE_SKIPPED;
    const Pb__TaskStatus status = run->world->ending ? run->world->ending->status : 0;
    if (status == PB__TASK_STATUS__TASK_STATUS_SUCCEEDED)
        return CASE_PASSED;
    return status == PB__TASK_STATUS__TASK_STATUS_FAILED ? CASE_FAILED : CASE_ERROR;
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
