#include "app/commands.h"
#include "app/flag_values.h"
#include "app/journal_upkeep.h"
#include "app/wiring.h"
#include "base/fault.h"
#include "suite/junit.h"
#include "suite/results.h"
#include "suite/scheduler.h"

typedef struct {
    Arena *arena;
    const AgentSettings *settings;
    const char *path;
    CaseOptions options;
    const Suite *suite;
    DeviceContext shared;
    const char *no_model; /* why there is no planner, or NULL */
    GPtrArray *slots;
    GPtrArray *runs;
} SuiteRun;

/* Adds the suite's files, but for those that --file has given. */
static bool add_uploads(SuiteRun *plan, GError **error)
{
    const UploadFile **files = &plan->shared.resources.device_settings.files;
    for (guint i = 0; i < plan->suite->uploads->len; i++) {
        const SuiteUpload *upload = plan->suite->uploads->pdata[i];
        if (upload_files_find(*files, upload->name, NULL))
            continue;
        if (!upload_files_add(plan->arena, files, upload->name, upload->path, error)) {
            g_prefix_error(error, "%s, line %d: ", plan->path, upload->line);
            return false;
        }
    }
    return true;
}

static bool make_slots(SuiteRun *plan, GError **error)
{
    Arena *arena = plan->arena;
    const AgentSettings *settings = plan->settings;
    DeviceContext *shared = &plan->shared;
    if (!wiring_context(shared, arena, settings, error))
        return false;
    if (!add_uploads(plan, error))
        return false;
    const GPtrArray *devices = wiring_device_list(arena, settings, shared, error);
    if (!devices || !wiring_add_recorder(shared, arena, settings, error))
        return false;
    plan->no_model = wiring_add_optional_model(shared, arena, settings);
    if (plan->no_model && settings->heal)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "--heal needs a model: %s", plan->no_model);
    plan->slots = wiring_slots(arena, settings, shared, devices, error);
    return plan->slots != NULL;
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

/* One run of the case, for whichever of these slots can do it. */
static bool add_run(SuiteRun *plan, const SuiteCase *test, void **slots, guint count,
                    GError **error)
{
    g_autoptr(GError) cause = NULL;
    CaseRun *run = case_new(plan->arena, test, plan->options, error);
    if (!run)
        return false;
    for (guint i = 0; i < count; i++) {
        g_clear_error(&cause);
        if (case_check(run, slots[i], plan->options, &cause))
            g_ptr_array_add(run->slots, slots[i]);
    }
    if (cause && run->slots->len == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s, %s%s", plan->path, cause->message,
                     fault_is(cause, FAULT_FAILED_PRECONDITION)
                         ? arena_printf(plan->arena, ", so it needs a model: %s", plan->no_model)
                         : "");
    run->is_pinned = plan->settings->every_device;
    run->slot = run->is_pinned ? slots[0] : NULL;
    g_ptr_array_add(plan->runs, run);
    return true;
}

static bool add_runs(SuiteRun *plan, const SuiteCase *test, GError **error)
{
    g_autoptr(GPtrArray) suited = g_ptr_array_new();
    for (guint i = 0; i < plan->slots->len; i++) {
        if (case_suits(test, plan->slots->pdata[i]))
            g_ptr_array_add(suited, plan->slots->pdata[i]);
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

static bool make_runs(SuiteRun *plan, GError **error)
{
    const GPtrArray *wanted = flag_names(plan->arena, "--tags", plan->settings->tags, error);
    if (!wanted)
        return false;
    const GPtrArray *skipped =
        flag_names(plan->arena, "--skip-tags", plan->settings->skip_tags, error);
    if (!skipped)
        return false;
    for (guint i = 0; i < plan->suite->cases->len; i++) {
        const SuiteCase *test = plan->suite->cases->pdata[i];
        const bool is_wanted = wanted->len == 0 || has_any(test->tags, wanted);
        if (is_wanted && !has_any(test->tags, skipped) && !add_runs(plan, test, error))
            return false;
    }
    if (plan->runs->len == 0)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "--tags and --skip-tags leave no case of %s",
                     plan->path);
    return true;
}

static bool write_junit(const SuiteRun *plan, GError **error)
{
    const char *path = plan->settings->junit;
    const Recorder *recorder = &plan->shared.resources.recorder;
    if (!path || junit_write(path, plan->suite, plan->runs, recorder->journal, error))
        return true;
    g_prefix_error(error, "--junit: ");
    return false;
}

static bool prepare(SuiteRun *plan, GError **error)
{
    const json_t *overrides = flag_assignments(plan->arena, plan->settings->assignments, error);
    if (!overrides)
        return false;
    plan->suite = suite_read(plan->arena, plan->path, overrides, error);
    if (!plan->suite)
        return false;
    if (!make_slots(plan, error) || !make_runs(plan, error))
        return false;
    /* An empty report shows that the path can be written, and replaces that of an earlier run. */
    return write_junit(plan, error);
}

ExitCode command_suite(Arena *arena, const void *values, const char *path, GError **error)
{
    const AgentSettings *settings = values;
    SuiteRun plan = {
        .arena = arena,
        .settings = settings,
        .path = path,
        .options = {.heals = settings->heal, .uses_skills = !settings->no_skills},
        .runs = arena_list(arena),
    };
    if (!prepare(&plan, error))
        return cli_exit_code(*error);

    scheduler_run(plan.runs, plan.slots, plan.options);
    const bool is_written = write_junit(&plan, error);
    const gint64 undelivered = journal_upkeep_deliver(&plan.shared.resources.recorder);
    journal_upkeep_prune(&plan.shared.resources.recorder, settings);
    if (settings->json)
        results_print_json(plan.suite, plan.runs, undelivered);
    else
        results_print(plan.runs);

    guint counts[CASE_VERDICTS];
    case_count(counts, plan.runs);
    if (!deadline_check(plan.shared.resources.stop, NULL))
        return EXIT_INTERRUPTED;
    if (counts[CASE_FAILED] > 0)
        return EXIT_GOAL_MISSED;
    return counts[CASE_ERROR] > 0 || !is_written ? EXIT_UNUSABLE : EXIT_DONE;
}
