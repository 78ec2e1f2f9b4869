/* Tries each part as `run` would use it. No action reaches the device, except opening --app. */
#include "app/commands.h"
#include "app/flag_values.h"
#include "app/wiring.h"
#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"
#include "tools/catalog.h"
#include "tools/schema.h"

#include <stdio.h>

typedef struct {
    Arena *arena;
    const AgentSettings *settings;
    Deadline stop;
} Doctor;

/* Each returns what it found, or NULL with what is wrong and how to fix it. */

static const char *check_journal(const Doctor *doctor, GError **error)
{
    Journal *journal = wiring_journal(doctor->arena, doctor->settings, error);
    gint64 left = journal ? journal_count_waiting(journal, true, error) : -1;
    return left < 0 || !journal_check_whole(journal, error)
               ? NULL
               : arena_printf(doctor->arena, "undelivered records: %" G_GINT64_FORMAT, left);
}

static const char *check_appium(const Doctor *doctor, GError **error)
{
    const char *version =
        device_server_version(doctor->arena, doctor->settings->appium, doctor->stop, error);
    return version ? arena_printf(doctor->arena, "Appium %s", version) : NULL;
}

static const char *check_device(const Doctor *doctor, GError **error)
{
    DeviceSettings wanted;
    if (!wiring_device_settings(&wanted, doctor->arena, doctor->settings, error))
        return NULL;
    g_autoptr(Device) device =
        device_open(&wanted, flag_text(doctor->arena, doctor->settings->app), doctor->stop, error);
    if (!device)
        return NULL;
    const Screen *screen = device_screen(device);
    return arena_printf(doctor->arena, "%dx%d, elements on \"%s\": %d", screen->width,
                        screen->height, screen->page, screen->count);
}

static const char *check_cloud(const Doctor *doctor, GError **error)
{
    const AgentSettings *settings = doctor->settings;
    if (!settings->cloud)
        return "none is set, so tasks are kept on this machine alone";
    Cloud *cloud = wiring_cloud(doctor->arena, settings, error);
    Deadline deadline = deadline_within(doctor->stop, settings->cloud_timeout_seconds * 1000);
    if (!cloud || !cloud_check(cloud, deadline, error))
        return NULL;
    return arena_printf(doctor->arena, "%s takes the token as a host's", settings->cloud);
}

static const char *check_model(const Doctor *doctor, GError **error)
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
    const char *(*run)(const Doctor *doctor, GError **error);
} checks[] = {
    {"journal", check_journal}, {"appium", check_appium}, {"device", check_device},
    {"cloud", check_cloud},     {"model", check_model},
};

ExitCode command_doctor(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                        GError **error)
{
    const Doctor doctor = {arena, values, wiring_stop(arena)};
    json_t *report = json_doc_adopt(arena, json_pack("{s[]}", "checks"));
    ExitCode code = EXIT_DONE;
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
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
            printf("%-4s %-8s %s\n", found ? "ok" : "FAIL", checks[i].name,
                   text_printable(arena, detail));
    }
    if (doctor.settings->json)
        puts(json_doc_dump(arena, report));
    return code;
}
