#include "suite/case_task.h"

#include "runner/flow_run.h"
#include "skill/wording.h"
#include "suite/skill_files.h"

enum { UNIQUE_LENGTH = 8 };

/* A case, made ready for one device. */
typedef struct {
    const CaseTask *task;
    ScreenKind kind;
    Skill *recording; /* of a plain goal; may be NULL */
    DeviceContext context;
    TaskSpec spec;
    FlowTask flow;
} Attempt;

/* Consonants suit any field, spell no word, and are not taken for a number that may change. */
static const BuiltIns *new_built_ins(Arena *arena)
{
    static const char letters[] = "bcdfghjkmnpqrstvwxz";
    char *unique = ARENA_NEW(arena, char, UNIQUE_LENGTH + 1);
    for (int i = 0; i < UNIQUE_LENGTH; i++)
        unique[i] = letters[g_random_int_range(0, sizeof letters - 1)];
    BuiltIns *built_ins = ARENA_NEW(arena, BuiltIns, 1);
    built_ins->unique = unique;
    g_date_set_time_t(&built_ins->today, time(NULL));
    return built_ins;
}

static bool save_skill(void *context, const Skill *skill, GError **error)
{
    const Attempt *attempt = context;
    const SuiteCase *test = attempt->task->test;
    Recordings *recordings = attempt->task->recordings;
    Arena *arena = attempt->task->report->arena;
    if (test->skill)
        return recordings_add_repair(recordings, arena, test->skill_file, skill, test->skill,
                                     error);
    recordings_add(recordings, arena, skill_files_name(arena, test, attempt->kind), skill,
                   attempt->recording);
    return true;
}

static SkillOptions skill_options(Arena *arena, Attempt *attempt)
{
    const CaseTask *task = attempt->task;
    GPtrArray *candidates = arena_list(arena);
    if (attempt->recording)
        g_ptr_array_add(candidates, attempt->recording);
    return (SkillOptions){
        .source = {.file = task->test->skill,
                   .file_values = task->test->values,
                   .candidates = candidates,
                   .variables = task->test->variables},
        .destination = {.save = task->recordings ? save_skill : NULL,
                        .context = attempt,
                        .keeps_new_targets = task->recordings != NULL},
        .forbids_repair = !task->heals,
    };
}

static const CheckList *gather_checks(Arena *arena, const Attempt *attempt)
{
    const SuiteCase *test = attempt->task->test;
    CheckList *checks = arena_list(arena);
    if (test->checks)
        g_ptr_array_extend(checks, (GPtrArray *)test->checks, NULL, NULL);
    if (attempt->spec.checks)
        g_ptr_array_extend(checks, (GPtrArray *)attempt->spec.checks, NULL, NULL);
    const Skill *recording = attempt->recording;
    if (recording)
        recordings_add_written_checks(
            checks, arena, recording,
            wording_match_known(arena, recording->wording, test->goal, test->variables));
    return checks;
}

static const char *find_app(Arena *arena, const Attempt *attempt)
{
    const SuiteCase *test = attempt->task->test;
    if (test->app)
        return variables_fill(arena, variables_new_scope(arena, NULL, attempt->flow.built_ins),
                              test->app);
    /* By itself a skill file opens its start. Within a flow it is never the first step. */
    if (!attempt->spec.app && test->flow && test->skill && *test->skill->start)
        return test->skill->start;
    return attempt->spec.app;
}

static Attempt *prepare(Arena *arena, const CaseTask *task, const DeviceContext *context,
                        const TaskSpec *spec)
{
    const SuiteCase *test = task->test;
    Attempt *attempt = ARENA_NEW(arena, Attempt, 1);
    *attempt = (Attempt){
        .task = task,
        .kind = device_guess_kind(context->resources.device_settings.capabilities),
        .context = *context,
        .spec = *spec,
        .flow = {test->flow, new_built_ins(arena), task->recordings},
    };
    if (task->recordings)
        attempt->recording = skill_files_find(arena, test, task->recordings, attempt->kind);
    attempt->context.skills = skill_options(arena, attempt);
    attempt->context.report = task->report;
    if (!test->flow)
        attempt->spec.goal = test->goal;
    attempt->spec.app = find_app(arena, attempt);
    attempt->spec.checks = gather_checks(arena, attempt);
    return attempt;
}

static bool check_needs_no_model(const Attempt *attempt, GError **error)
{
    const SuiteCase *test = attempt->task->test;
    if (test->flow)
        return flow_run_check_needs_no_model(&attempt->flow, attempt->kind, error);
    if (!test->skill && !attempt->recording)
        return FAULT(error, FAULT_FAILED_PRECONDITION, "line %d: this goal has no skill yet",
                     test->line);
    return true;
}

bool case_task_check(const CaseTask *task, const DeviceContext *context, const TaskSpec *spec,
                     GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Attempt *attempt = prepare(arena, task, context, spec);
    if (!runner_check(&attempt->context, &attempt->spec, error)) {
        g_prefix_error(error, "line %d: ", task->test->line);
        return false;
    }
    if (task->test->flow && !check_list_is_empty(spec->until))
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "line %d: a flow cannot take `until`, which would skip its own checks; leave "
                     "that out",
                     task->test->line);
    if (task->test->flow && !flow_run_check(&attempt->context, task->test->flow, error))
        return false;
    return context->model.planner || check_needs_no_model(attempt, error);
}

bool case_task_run(const CaseTask *task, const DeviceContext *context, const TaskSpec *spec,
                   World *world, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Attempt *attempt = prepare(arena, task, context, spec);
    if (task->test->flow)
        return flow_run(&attempt->context, &attempt->spec, &attempt->flow, world, error);
    return runner_run(&attempt->context, &attempt->spec, world, error);
}
