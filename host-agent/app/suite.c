#include "app/commands.h"
#include "app/parts.h"
#include "base/fault.h"
#include "base/text.h"
#include "suite/junit.h"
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
    for (guint i = 0; i < devices->len; i++) {
        Bench *bench = ARENA_NEW(arena, Bench, 1);
        *bench = (Bench){devices->pdata[i], *shared};
        if (!parts_equip(&bench->station, arena, settings, bench->device, error))
            return false;
        g_ptr_array_add(plan->benches, bench);
    }
    return true;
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

static bool add_runs(Plan *plan, const SuiteCase *test, GError **error)
{
    bool has_bench = false;
    for (guint i = 0; i < plan->benches->len; i++) {
        const Bench *bench = plan->benches->pdata[i];
        if (!case_suits(test, bench) || (has_bench && !plan->settings->every_device))
            continue;
        g_autoptr(GError) cause = NULL;
        CaseRun *run = case_new(plan->arena, test, plan->rules, error);
        if (!run)
            return false;
        if (!case_check(run, bench, plan->rules, &cause))
            return FAULT(
                error, FAULT_INVALID_ARGUMENT, "%s, %s%s", plan->path, cause->message,
                fault_is(cause, FAULT_FAILED_PRECONDITION)
                    ? arena_printf(plan->arena, ", so it needs a model: %s", plan->no_model)
                    : "");
        run->is_pinned = plan->settings->every_device;
        run->bench = run->is_pinned ? bench : NULL;
        g_ptr_array_add(plan->runs, run);
        has_bench = true;
    }
    return has_bench || FAULT(error, FAULT_INVALID_ARGUMENT,
                              "%s, line %d: no device has this case's labels; give them with "
                              "--labels or in --devices",
                              plan->path, test->line);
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

static void print_json(const Plan *plan, const guint *counts, gint64 undelivered)
{
    json_t *cases = json_array();
    for (guint i = 0; i < plan->runs->len; i++) {
        const CaseRun *run = plan->runs->pdata[i];
        json_array_append_new(
            cases, json_pack("{ss ss ss? ss sI so sO?}", "name", run->test->name, "result",
                             case_verdict_name(case_verdict(run)), "device",
                             run->bench ? run->bench->device->name : NULL, "summary",
                             case_summary(run), "milliseconds", (json_int_t)run->milliseconds,
                             "saved", document_string(run->saved), "task",
                             run->world ? world_to_json(plan->arena, run->world) : NULL));
    }
    json_t *report = document_adopt(plan->arena, json_pack("{ss}", "suite", plan->suite->name));
    for (CaseVerdict verdict = 0; verdict < CASE_VERDICTS; verdict++)
        json_object_set_new(report, case_verdict_name(verdict), json_integer(counts[verdict]));
    json_object_set_new(report, "undelivered", json_integer(undelivered));
    json_object_set_new(report, "cases", cases);
    puts(document_dump(plan->arena, report));
}

static void print_text(const Plan *plan, const guint *counts)
{
    for (guint i = 0; i < plan->runs->len; i++) {
        const CaseRun *run = plan->runs->pdata[i];
        if (run->world && case_verdict(run) != CASE_PASSED)
            printf("%s: %s, on %s\n  %s\n  host-agent show %s\n",
                   case_verdict_name(case_verdict(run)),
                   text_printable(plan->arena, run->test->name), run->bench->device->name,
                   text_printable(plan->arena, case_summary(run)), run->world->task_id);
    }
    printf("Passed: %u, failed: %u, errors: %u, skipped: %u\n", counts[CASE_PASSED],
           counts[CASE_FAILED], counts[CASE_ERROR], counts[CASE_SKIPPED]);
}

ExitCode command_suite(Arena *arena, const void *values, const char *path, GError **error)
{
    const AgentSettings *settings = values;
    Plan plan = {arena,
                 settings,
                 path,
                 {settings->heal, !settings->no_skills},
                 .shared.stop = parts_stop(arena),
                 .benches = arena_list(arena),
                 arena_list(arena)};
    const json_t *overrides = parts_assignments(arena, settings, error);
    /* The first report proves the path, and replaces that of an earlier run. */
    if (!overrides || !(plan.suite = suite_read(arena, path, overrides, error)) ||
        !make_benches(&plan, error) || !make_runs(&plan, error) || !write_junit(&plan, error))
        return cli_exit_code(*error);

    runner_run(plan.runs, plan.benches, plan.rules);
    bool is_written = write_junit(&plan, error);
    gint64 undelivered = parts_deliver(plan.shared.recorder.uplink, plan.shared.recorder.journal);
    parts_prune(plan.shared.recorder.journal, settings);
    guint counts[CASE_VERDICTS];
    case_count(counts, plan.runs);
    if (settings->json)
        print_json(&plan, counts, undelivered);
    else
        print_text(&plan, counts);

    if (!deadline_check(plan.shared.stop, NULL))
        return EXIT_INTERRUPTED;
    if (counts[CASE_FAILED] > 0)
        return EXIT_GOAL_MISSED;
    return counts[CASE_ERROR] > 0 || !is_written ? EXIT_UNUSABLE : EXIT_DONE;
}
