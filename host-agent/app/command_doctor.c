/* Tries each part as `run` would use it. No action reaches the device, except opening --app. */
#include "app/commands.h"
#include "app/doctor_report.h"
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"
#include "tools/catalog.h"
#include "tools/schema.h"

#include <stdio.h>

enum { SLOW_MS = 1000 };

typedef struct {
    Arena *arena;
    const AgentSettings *settings;
    Deadline stop;
    DoctorFindings findings;
} Doctor;

/* Each returns what it found, or NULL with what is wrong and how to fix it. */

static const char *check_journal(Doctor *doctor, GError **error)
{
    Journal *journal = wiring_journal(doctor->arena, doctor->settings, error);
    gint64 left = journal ? journal_count_waiting(journal, true, error) : -1;
    return left < 0 || !journal_check_whole(journal, error)
               ? NULL
               : arena_printf(doctor->arena, "undelivered records: %" G_GINT64_FORMAT, left);
}

static const char *check_appium(Doctor *doctor, GError **error)
{
    const char *version =
        device_server_version(doctor->arena, doctor->settings->appium, doctor->stop, error);
    doctor->findings.appium_version = version;
    return version ? arena_printf(doctor->arena, "Appium %s", version) : NULL;
}

static const char *check_device(Doctor *doctor, GError **error)
{
    Arena *arena = doctor->arena;
    DeviceSettings *wanted = ARENA_NEW(arena, DeviceSettings, 1);
    if (!wiring_device_settings(wanted, arena, doctor->settings, error))
        return NULL;
    doctor->findings.settings = wanted;
    g_autoptr(Device) device =
        device_open(wanted, flag_text(arena, doctor->settings->app), doctor->stop, error);
    if (!device)
        return NULL;
    DeviceMeasurement *measurement = ARENA_NEW(arena, DeviceMeasurement, 1);
    if (!device_measure(device, arena, measurement, error))
        return NULL;
    const Screen *screen = screen_copy(arena, device_screen(device));
    doctor->findings.screen = screen;
    doctor->findings.measurement = measurement;
    return arena_printf(arena, "%dx%d, elements on \"%s\": %d", screen->width, screen->height,
                        screen->page, screen->count);
}

static const char *check_source(Doctor *doctor, GError **error G_GNUC_UNUSED)
{
    static const char *const advice[] = {
        [SCREEN_ANDROID] = "keep appium:settings[waitForIdleTimeout] at 100 or less, and try "
                           "appium:settings[ignoreUnimportantViews]: true",
        [SCREEN_IOS] = "keep appium:settings[animationCoolOffTimeout] at 0.1 or less, and try a "
                       "lower appium:settings[snapshotMaxDepth], such as 30",
        [SCREEN_WEB] = "the page is very large, or the browser's machine is overloaded",
    };
    const guint32 milliseconds = doctor->findings.measurement->source_ms;
    if (milliseconds < SLOW_MS)
        return arena_printf(doctor->arena, "read in %u ms", milliseconds);
    return arena_printf(doctor->arena, "read in %u ms, which is slow, and a step takes two; %s",
                        milliseconds, advice[doctor->findings.screen->kind]);
}

/* A task works without screenshots, and some apps forbid them. */
static const char *check_screenshot(Doctor *doctor, GError **error G_GNUC_UNUSED)
{
    const DeviceMeasurement *measurement = doctor->findings.measurement;
    if (measurement->screenshot_error)
        return arena_printf(doctor->arena, "none could be taken (%s); use --screenshots off",
                            measurement->screenshot_error);
    if (measurement->screenshot_ms < SLOW_MS)
        return arena_printf(doctor->arena, "taken in %u ms", measurement->screenshot_ms);
    return arena_printf(doctor->arena,
                        "taken in %u ms, which is slow; --screenshots off saves that at each step",
                        measurement->screenshot_ms);
}

static const char *check_cloud(Doctor *doctor, GError **error)
{
    const AgentSettings *settings = doctor->settings;
    if (!settings->cloud)
        return "none is set, so tasks are kept on this machine alone";
    Cloud *cloud = wiring_cloud(doctor->arena, settings, error);
    Deadline deadline = deadline_within(doctor->stop, settings->cloud_timeout_seconds * 1000);
    if (!cloud || !cloud_check(cloud, deadline, error))
        return NULL;
    return arena_printf(doctor->arena, "%s accepts the host's token", settings->cloud);
}

static const char *check_model(Doctor *doctor, GError **error)
{
    const Planner *configured = wiring_planner(doctor->arena, doctor->settings, error);
    if (!configured)
        return NULL;
    Planner planner = *configured;
    planner.patience_ms = 0;

    Pb__PlanRequest *request = message_new(doctor->arena, &pb__plan_request__descriptor);
    request->system_prompt = "Answer with exactly one tool call.";
    request->user_prompt =
        arena_printf(doctor->arena, "This is a connection test. Call %s with success true.",
                     tool_name_with(TOOL_ENDS_TASK));
    tool_offer(request, doctor->arena, SCREEN_WEB, false, NULL);
    const Pb__PlanResponse *plan =
        planner_ask(&planner, doctor->arena, request, doctor->stop, error);
    if (!plan)
        return NULL;
    if (plan->failure)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "%s", plan->failure);
    return arena_printf(doctor->arena, "%s made a tool call in %u ms, %s",
                        plan->model ? plan->model : "the model", plan->latency_ms,
                        planner.llm ? "asked directly" : "asked through the cloud");
}

static const struct {
    const char *name;
    const char *(*run)(Doctor *doctor, GError **error);
    bool needs_device;
} checks[] = {
    {"journal", check_journal, false},      {"appium", check_appium, false},
    {"device", check_device, false},        {"source", check_source, true},
    {"screenshot", check_screenshot, true}, {"cloud", check_cloud, false},
    {"model", check_model, false},
};

static bool write_report(Doctor *doctor, const json_t *results, GError **error)
{
    const char *path = doctor->settings->report;
    doctor->findings.appium_url = doctor->settings->appium;
    doctor->findings.checks = results;
    if (!doctor_report_write(path, &doctor->findings, error)) {
        g_prefix_error(error, "--report: ");
        return false;
    }
    g_message("wrote %s; it holds the text of the device's screen, so read it before you share it",
              path);
    return true;
}

ExitCode command_doctor(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                        GError **error)
{
    Doctor doctor = {.arena = arena, .settings = values, .stop = wiring_stop(arena)};
    json_t *report = json_doc_adopt(arena, json_pack("{s[]}", "checks"));
    ExitCode code = EXIT_DONE;
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        if (checks[i].needs_device && !doctor.findings.measurement)
            continue;
        g_autoptr(GError) fault = NULL;
        const char *found = checks[i].run(&doctor, &fault);
        if (!deadline_check(doctor.stop, error))
            return EXIT_INTERRUPTED;
        const char *detail = found ? found : fault->message;
        ExitCode own = found ? EXIT_DONE : cli_exit_code(fault);
        code = MAX(code, own);
        json_array_append_new(json_object_get(report, "checks"),
                              json_pack("{ss sb so}", "name", checks[i].name, "ok", found != NULL,
                                        "detail", json_doc_string(detail)));
        if (!doctor.settings->json)
            printf("%-4s %-10s %s\n", found ? "ok" : "FAIL", checks[i].name,
                   text_printable(arena, detail));
    }
    if (doctor.settings->json)
        puts(json_doc_dump(arena, report));
    if (doctor.settings->report && !write_report(&doctor, json_object_get(report, "checks"), error))
        return cli_exit_code(*error);
    return code;
}
