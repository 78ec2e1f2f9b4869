#include "app/commands.h"
#include "app/parts.h"
#include "base/fault.h"
#include "suite/junit.h"
#include "suite/results.h"
#include "suite/runner.h"

typedef struct {
    Arena *arena;
    const AgentSettings *settings;
    const char *path;
    CaseRules rules;
    const Suite *suite;
    Station shared;
    const char *no_model; /* why there is no planner, or NULL */
    GPtrArray *benches;
    GPtrArray *runs;
} Plan;

static bool make_benches(Plan *plan, GError **error)
{
    Arena *arena = plan->arena;
    const AgentSettings *settings = plan->settings;
    Station *shared = &plan->shared;
    const GPtrArray *devices = NULL;
    if (!parts_task(&shared->task, arena, settings, error) ||
        !(devices = parts_rack(arena, settings, &shared->task, error)) ||
        !parts_connect(shared, arena, settings, error))
        return false;
    plan->no_model = parts_try_planner(&shared->task, arena, settings);
    if (plan->no_model && settings->heal)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "--heal needs a model: %s", plan->no_model);
    plan->benches = parts_benches(arena, settings, shared, devices, error);
    return plan->benches != NULL;
}

static bool has_any(const GPtrArray *tags, const GPtrArray *wanted)
{
    for (guint i = 0; i < wanted->len; i++) {
        if (g_ptr_array_find_with_equal_func((GPtrArray *)tags, wanted->pdata[i], g_str_equal,
                                             NULL))
            return true;
    }
    return false;
}

/* One run of the case, for whichever of these benches can do it. */
static bool add_run(Plan *plan, const SuiteCase *test, void **benches, guint count, GError **error)
{
    g_autoptr(GError) cause = NULL;
    CaseRun *run = case_new(plan->arena, test, plan->rules, error);
    if (!run)
        return false;
    for (guint i = 0; i < count; i++) {
        g_clear_error(&cause);
        if (case_check(run, benches[i], plan->rules, &cause))
            g_ptr_array_add(run->benches, benches[i]);
    }
    if (cause && run->benches->len == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s, %s%s", plan->path, cause->message,
                     fault_is(cause, FAULT_FAILED_PRECONDITION)
                         ? arena_printf(plan->arena, ", so it needs a model: %s", plan->no_model)
                         : "");
    run->is_pinned = plan->settings->every_device;
    run->bench = run->is_pinned ? benches[0] : NULL;
    g_ptr_array_add(plan->runs, run);
    return true;
}

static bool add_runs(Plan *plan, const SuiteCase *test, GError **error)
{
    g_autoptr(GPtrArray) suited = g_ptr_array_new();
    for (guint i = 0; i < plan->benches->len; i++) {
        if (case_suits(test, plan->benches->pdata[i]))
            g_ptr_array_add(suited, plan->benches->pdata[i]);
    }
    if (suited->len == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT,
                     "%s, line %d: no device has this case's labels%s; see --labels and --devices",
                     plan->path, test->line,
                     test->skill && test->skill->platform ? " and its skill's platform" : "");
    const guint per_run = plan->settings->every_device ? 1 : suited->len;
    for (guint i = 0; i < suited->len; i += per_run) {
        if (!add_run(plan, test, suited->pdata + i, per_run, error))
            return false;
    }
    return true;
}

static bool make_runs(Plan *plan, GError **error)
{
    const GPtrArray *only = parts_names(plan->arena, "--tags", plan->settings->tags, error);
    const GPtrArray *never =
        only ? parts_names(plan->arena, "--skip-tags", plan->settings->skip_tags, error) : NULL;
    for (guint i = 0; never && i < plan->suite->cases->len; i++) {
        const SuiteCase *test = plan->suite->cases->pdata[i];
        bool is_chosen =
            (only->len == 0 || has_any(test->tags, only)) && !has_any(test->tags, never);
        if (is_chosen && !add_runs(plan, test, error))
            return false;
    }
    return never &&
           (plan->runs->len > 0 || FAULT(error, FAULT_INVALID_ARGUMENT,
                                         "--tags and --skip-tags leave no case of %s", plan->path));
}

static bool write_junit(const Plan *plan, GError **error)
{
    const char *path = plan->settings->junit;
    bool is_written =
        !path || junit_write(path, plan->suite, plan->runs, plan->shared.recorder.journal, error);
    g_prefix_error(error, "--junit: ");
    return is_written;
}

ExitCode command_suite(Arena *arena, const void *values, const char *path, GError **error)
{
    const AgentSettings *settings = values;
    Plan plan = {arena,
                 settings,
                 path,
                 {settings->heal, !settings->no_skills},
                 .shared.stop = parts_stop(arena),
                 .runs = arena_list(arena)};
    const json_t *overrides = parts_assignments(arena, settings, error);
    /* The first report proves the path, and replaces that of an earlier run. */
    if (!overrides || !(plan.suite = suite_read(arena, path, overrides, error)) ||
        !make_benches(&plan, error) || !make_runs(&plan, error) || !write_junit(&plan, error))
        return cli_exit_code(*error);

    runner_run(plan.runs, plan.benches, plan.rules);
    bool is_written = write_junit(&plan, error);
    gint64 undelivered = parts_deliver(plan.shared.recorder.uplink, plan.shared.recorder.journal);
    parts_prune(plan.shared.recorder.journal, settings);
    if (settings->json)
        results_print_json(plan.suite, plan.runs, undelivered);
    else
        results_print(plan.runs);

    guint counts[CASE_VERDICTS];
    case_count(counts, plan.runs);
    if (!deadline_check(plan.shared.stop, NULL))
        return EXIT_INTERRUPTED;
    if (counts[CASE_FAILED] > 0)
        return EXIT_GOAL_MISSED;
    return counts[CASE_ERROR] > 0 || !is_written ? EXIT_UNUSABLE : EXIT_DONE;
}
