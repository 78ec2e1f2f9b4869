#include "app/commands.h"
#include "app/flag_values.h"
#include "app/journal_upkeep.h"
#include "app/wiring.h"
#include "base/fault.h"
#include "suite/failure.h"
#include "suite/folder.h"
#include "suite/junit.h"
#include "suite/results.h"
#include "suite/run_history.h"
#include "suite/scheduler.h"
#include "suite/selection.h"
#include "suite/validation.h"

typedef struct {
    Arena *arena;
    const AgentSettings *settings;
    CaseOptions options;
    const Suite *suite;
    const GPtrArray *cases; /* those that the flags select */
    DeviceContext shared;
    const char *no_model; /* why there is no planner, or NULL */
    GPtrArray *slots;
    GPtrArray *runs;
    FleetScheduler *fleet; /* with --fleet, in place of the slots */
} SuiteRun;

static bool select_cases(SuiteRun *plan, GError **error)
{
    Arena *arena = plan->arena;
    const AgentSettings *settings = plan->settings;
    GPtrArray *names = arena_list(arena);
    for (const char *const *name = settings->cases; name && *name; name++)
        g_ptr_array_add(names, (char *)flag_text(arena, *name));
    Selection selection = {.names = names};
    selection.tags = flag_names(arena, "--tags", settings->tags, error);
    if (!selection.tags)
        return false;
    selection.skipped_tags = flag_names(arena, "--skip-tags", settings->skip_tags, error);
    if (!selection.skipped_tags)
        return false;
    plan->cases = selection_apply(arena, plan->suite, &selection, error);
    return plan->cases != NULL;
}

static bool read_suite(SuiteRun *plan, const char *path, GError **error)
{
    Arena *arena = plan->arena;
    const json_t *overrides = flag_assignments(arena, plan->settings->assignments, error);
    if (!overrides)
        return false;
    plan->suite = folder_read_suite(arena, path, overrides, error);
    if (!plan->suite || !select_cases(plan, error))
        return false;
    if (!wiring_context(&plan->shared, arena, plan->settings, error))
        return false;
    return suite_add_uploads(&plan->shared.resources.device_settings.files, arena, plan->suite,
                             error);
}

static bool validate(const SuiteRun *plan, GError **error)
{
    const AgentSettings *settings = plan->settings;
    ValidationOptions options = {.uploads = plan->shared.resources.device_settings.files};
    if (settings->capabilities || settings->devices) {
        options.devices = wiring_device_list(plan->arena, settings, &plan->shared, error);
        if (!options.devices)
            return false;
    }
    for (guint i = 0; i < plan->cases->len; i++) {
        if (!validation_check(plan->cases->pdata[i], &options, error))
            return false;
    }
    validation_print(plan->suite, plan->cases, settings->json);
    return true;
}

static bool make_slots(SuiteRun *plan, GError **error)
{
    Arena *arena = plan->arena;
    const AgentSettings *settings = plan->settings;
    DeviceContext *shared = &plan->shared;
    const GPtrArray *devices = wiring_device_list(arena, settings, shared, error);
    if (!devices || !wiring_add_recorder(shared, arena, settings, error))
        return false;
    plan->no_model = wiring_add_optional_model(shared, arena, settings);
    if (plan->no_model && settings->heal)
        return FAULT(error, FAULT_INVALID_ARGUMENT, "--heal needs a model: %s", plan->no_model);
    plan->slots = wiring_slots(arena, settings, shared, devices, error);
    return plan->slots != NULL;
}

/* Gives the run those of the slots that can do it. If there is none for want of a model, the run is
 * an error, and the other cases still run. */
static bool choose_slots(CaseRun *run, const SuiteRun *plan, void **slots, guint count,
                         GError **error)
{
    g_autoptr(GError) reason = NULL;
    for (guint i = 0; i < count; i++) {
        g_autoptr(GError) cause = NULL;
        if (case_check(run, slots[i], &cause)) {
            g_ptr_array_add(run->slots, slots[i]);
        } else if (!fault_is(reason, FAULT_FAILED_PRECONDITION)) {
            g_clear_error(&reason);
            reason = g_steal_pointer(&cause);
        }
    }
    if (!reason || run->slots->len > 0)
        return true;
    suite_locate(plan->suite, &reason);
    if (!fault_is(reason, FAULT_FAILED_PRECONDITION))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s", reason->message);
    run->last.fault =
        flag_text(plan->arena, arena_printf(plan->arena, "%s, so it needs a model: %s",
                                            reason->message, plan->no_model));
    return true;
}

/* One run of the case, for whichever of these slots can do it. */
static bool add_run(SuiteRun *plan, const SuiteCase *test, void **slots, guint count,
                    GError **error)
{
    CaseRun *run = case_new(plan->arena, test, plan->options, error);
    if (!run || !choose_slots(run, plan, slots, count, error))
        return false;
    run->is_pinned = plan->settings->every_device;
    run->slot = run->is_pinned ? slots[0] : NULL;
    g_ptr_array_add(plan->runs, run);
    return true;
}

static bool add_runs(SuiteRun *plan, const SuiteCase *test, GError **error)
{
    g_autoptr(GPtrArray) suited = g_ptr_array_new();
    for (guint i = 0; i < plan->slots->len; i++) {
        if (case_suits(test, ((const DeviceSlot *)plan->slots->pdata[i])->device))
            g_ptr_array_add(suited, plan->slots->pdata[i]);
    }
    if (suited->len == 0) {
        case_refuse_devices(test, error);
        return suite_locate(plan->suite, error);
    }
    const guint per_run = plan->settings->every_device ? 1 : suited->len;
    for (guint i = 0; i < suited->len; i += per_run) {
        if (!add_run(plan, test, suited->pdata + i, per_run, error))
            return false;
    }
    return true;
}

static bool make_runs(SuiteRun *plan, GError **error)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        if (!add_runs(plan, plan->cases->pdata[i], error))
            return false;
    }
    guint counts[CASE_VERDICTS];
    case_count(counts, plan->runs);
    if (counts[CASE_ERROR] == plan->runs->len) /* nothing can run without a model */
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s", case_summary(plan->runs->pdata[0]));
    return true;
}

static KeepSessions read_keep_session(const AgentSettings *settings)
{
    if (g_str_equal(settings->keep_session, "always"))
        return KEEP_EVERYWHERE;
    return g_str_equal(settings->keep_session, "never") ? KEEP_NOWHERE : KEEP_IN_BROWSERS;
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

static bool prepare_for_fleet(SuiteRun *plan, GError **error)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        CaseRun *run = case_new(plan->arena, plan->cases->pdata[i], plan->options, error);
        if (!run)
            return false;
        g_ptr_array_add(plan->runs, run);
    }
    plan->fleet =
        wiring_fleet_scheduler(plan->arena, plan->settings, &plan->shared, plan->runs, error);
    return plan->fleet != NULL;
}

static bool prepare_locally(SuiteRun *plan, GError **error)
{
    if (plan->settings->platform)
        return FAULT(
            error, FAULT_INVALID_ARGUMENT,
            "--platform needs --fleet; here, --capabilities or --devices choose the devices");
    return make_slots(plan, error) && make_runs(plan, error);
}

/* A stop signal does not cut this short. A cloud that has not taken the tasks gets little time. */
static void send_history(const SuiteRun *plan, gint64 started_at, gint64 undelivered)
{
    if (!plan->shared.cloud)
        return;
    const gint64 seconds = undelivered > 0 ? 1 : plan->settings->cloud_timeout_seconds;
    const Submitter submitter = {plan->shared.cloud, seconds * 1000, DEADLINE_NEVER};
    const bool was_interrupted = !deadline_check(plan->shared.resources.stop, NULL);
    run_history_send(&submitter, plan->suite, plan->runs,
                     (RunSummary){started_at, plan->fleet != NULL, was_interrupted});
}

static bool prepare(SuiteRun *plan, GError **error)
{
    if (!(plan->settings->fleet ? prepare_for_fleet : prepare_locally)(plan, error))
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
        .options = {.heals = settings->heal,
                    .uses_skills = !settings->no_skills,
                    .fails_flaky = settings->fail_flaky},
        .runs = arena_list(arena),
    };
    if (!read_suite(&plan, path, error))
        return cli_exit_code(*error);
    if (settings->validate)
        return validate(&plan, error) ? EXIT_DONE : cli_exit_code(*error);
    if (!prepare(&plan, error))
        return cli_exit_code(*error);

    const gint64 started_at = g_get_real_time();
    if (plan.fleet)
        fleet_scheduler_run(plan.fleet);
    else
        scheduler_run(plan.runs, plan.slots, read_keep_session(settings));
    g_autofree char *failures = settings_state_path(settings, "failures");
    failure_write_screenshots(failures, plan.shared.resources.recorder.journal, plan.runs);
    const bool is_written = write_junit(&plan, error);
    const gint64 undelivered = journal_upkeep_deliver(&plan.shared.resources.recorder);
    send_history(&plan, started_at, undelivered);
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
