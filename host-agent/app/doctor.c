/* Tries each part as `run` would use it. No action reaches the device, except opening --app. */
#include "app/commands.h"
#include "app/parts.h"
#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"

#include <stdio.h>

typedef struct {
    Arena *arena;
    const AgentSettings *settings;
    Deadline stop;
} Visit;

/* Each returns what it found, or NULL with what is wrong and how to mend it. */

static const char *check_journal(const Visit *visit, GError **error)
{
    Journal *journal = parts_journal(visit->arena, visit->settings, error);
    gint64 left = journal ? journal_count_waiting(journal, true, error) : -1;
    return left < 0 || !journal_check_whole(journal, error)
               ? NULL
               : arena_printf(visit->arena, "undelivered records: %" G_GINT64_FORMAT, left);
}

static const char *check_appium(const Visit *visit, GError **error)
{
    const char *version =
        device_server_version(visit->arena, visit->settings->appium, visit->stop, error);
    return version ? arena_printf(visit->arena, "Appium %s", version) : NULL;
}

static const char *check_device(const Visit *visit, GError **error)
{
    DeviceSettings wanted;
    if (!parts_device(&wanted, visit->arena, visit->settings, error))
        return NULL;
    g_autoptr(Device) device =
        device_open(&wanted, parts_start_app(visit->arena, visit->settings), visit->stop, error);
    if (!device)
        return NULL;
    const Screen *screen = device_screen(device);
    return arena_printf(visit->arena, "%dx%d, elements on \"%s\": %d", screen->width,
                        screen->height, screen->page, screen->count);
}

static const char *check_cloud(const Visit *visit, GError **error)
{
    const AgentSettings *settings = visit->settings;
    if (!settings->cloud)
        return "none is set, so tasks are kept on this machine alone";
    Cloud *cloud = parts_cloud(visit->arena, settings, error);
    Deadline deadline = deadline_within(visit->stop, settings->cloud_timeout_seconds * 1000);
    if (!cloud || !cloud_check(cloud, deadline, error))
        return NULL;
    return arena_printf(visit->arena, "%s takes the token as a host's", settings->cloud);
}

static const char *check_model(const Visit *visit, GError **error)
{
    const Planner *configured = parts_planner(visit->arena, visit->settings, error);
    if (!configured)
        return NULL;
    Planner planner = *configured;
    planner.patience_ms = 0;

    Pb__PlanRequest *request = message_new(visit->arena, &pb__plan_request__descriptor);
    request->system_prompt = "Answer with exactly one tool call.";
    request->user_prompt =
        arena_printf(visit->arena, "This is a connection test. Call %s with success true.",
                     tool_name_with(TOOL_ENDS_TASK));
    tool_offer(request, visit->arena, SCREEN_WEB, false);
    const Pb__PlanResponse *plan = planner_ask(&planner, visit->arena, request, visit->stop, error);
    if (!plan)
        return NULL;
    if (plan->failure)
        return FAULT_NULL(error, FAULT_UNAVAILABLE, "%s", plan->failure);
    return arena_printf(visit->arena, "%s made a tool call in %u ms, %s",
                        plan->model ? plan->model : "the model", plan->latency_ms,
                        planner.llm ? "asked directly" : "asked through the cloud");
}

static const struct {
    const char *name;
    const char *(*run)(const Visit *visit, GError **error);
} checks[] = {
    {"journal", check_journal}, {"appium", check_appium}, {"device", check_device},
    {"cloud", check_cloud},     {"model", check_model},
};

ExitCode command_doctor(Arena *arena, const void *values, const char *operand G_GNUC_UNUSED,
                        GError **error)
{
    const Visit visit = {arena, values, parts_stop(arena)};
    json_t *report = json_doc_adopt(arena, json_pack("{s[]}", "checks"));
    ExitCode code = EXIT_DONE;
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        g_autoptr(GError) fault = NULL;
        const char *found = checks[i].run(&visit, &fault);
        if (!deadline_check(visit.stop, error))
            return EXIT_INTERRUPTED;
        const char *detail = found ? found : fault->message;
        ExitCode own = found ? EXIT_DONE : cli_exit_code(fault);
        code = MAX(code, own);
        json_array_append_new(json_object_get(report, "checks"),
                              json_pack("{ss sb so}", "name", checks[i].name, "ok", found != NULL,
                                        "detail", json_doc_string(detail)));
        if (!visit.settings->json)
            printf("%-4s %-8s %s\n", found ? "ok" : "FAIL", checks[i].name,
                   text_printable(arena, detail));
    }
    if (visit.settings->json)
        puts(json_doc_dump(arena, report));
    return code;
}
