#include "task/lifecycle.h"

#include "base/fault.h"
#include "driver/capabilities.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "task/approval.h"
#include "task/step_records.h"
#include "tools/catalog.h"
#include "tools/request.h"

#include <string.h>

static Pb__Platform platform_of(const json_t *capabilities)
{
    if (capabilities_ask_for_browser(capabilities))
        return PB__PLATFORM__PLATFORM_WEB;
    if (capabilities_text_equals(capabilities, "platformName", "android"))
        return PB__PLATFORM__PLATFORM_ANDROID;
    if (capabilities_text_equals(capabilities, "platformName", "ios"))
        return PB__PLATFORM__PLATFORM_IOS;
    return PB__PLATFORM__PLATFORM_UNSPECIFIED;
}

static const char *device_name_of(const json_t *capabilities)
{
    const char *const keys[] = {"udid", "avd", "deviceName", "browserName"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *name = capabilities_text(capabilities, keys[i]);
        if (name)
            return name;
    }
    return "";
}

/* A URL may hold a password or a key, so only its scheme, host and path are recorded. */
static const char *recordable_app(Arena *arena, const char *app)
{
    if (!app)
        return "";
    if (!strchr(app, ':'))
        return app;
    g_autoptr(GUri) uri = g_uri_parse(app, G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !g_uri_get_host(uri))
        return "";
    const GUriHideFlags hidden = G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY | G_URI_HIDE_FRAGMENT;
    return arena_adopt(arena, g_uri_to_string_partial(uri, hidden), g_free);
}

bool lifecycle_journal_start(const TaskResources *resources, World *world, const TaskSpec *spec,
                             GError **error)
{
    const Recorder *recorder = &resources->recorder;
    g_autoptr(Arena) arena = arena_new();
    Pb__TaskStarted *start = message_new(arena, &pb__task_started__descriptor);
    start->task_id = world->task_id;
    start->goal = spec->goal;
    start->allow = spec->scope ? spec->scope : "";
    start->history = recorder->withholds_decisions ? PB__HISTORY__HISTORY_NOT_REPORTED
                                                   : PB__HISTORY__HISTORY_AVAILABLE;
    start->started_at = timestamp_new(arena, g_get_real_time());
    if (!recorder->withholds_decisions) {
        start->app = recordable_app(arena, spec->app);
        start->platform = platform_of(resources->device_settings.capabilities);
        start->device = device_name_of(resources->device_settings.capabilities);
    }
    return recorder_write_start(recorder, world, start, task_spec_encode(arena, spec), error);
}

/* The decision was journalled and its result was not, so the action may have been sent,
 * unless it was still held for approval. */
bool lifecycle_journal_interruption(const Recorder *recorder, World *world, GError **error)
{
    const WorldEvent *last = world_last_event(world);
    if (!last || last->result)
        return true;
    g_autoptr(Arena) arena = arena_new();
    Pb__StepResult *result = message_new(arena, &pb__step_result__descriptor);
    result->task_id = world->task_id;
    result->step_index = last->step_index;
    result->success = tool_has(last->action, TOOL_NEEDS_NO_DEVICE);
    result->error = result->success ? NULL : STEP_RESULT_UNKNOWN "the agent was cut off";

    Pb__ApprovalAnswer *withdrawal = NULL;
    if (last->approval_request && !last->approval_answer)
        withdrawal = approval_new_answer(arena, last->approval_request, RULING(WITHDRAWN),
                                         "the agent was cut off while it waited");
    const Pb__ApprovalAnswer *answer = withdrawal ? withdrawal : last->approval_answer;
    if (answer && answer->ruling != RULING(APPROVED))
        result->error = approval_describe_refusal(arena, answer);
    ProtobufCMessage *records[] = {(ProtobufCMessage *)withdrawal, &result->base};
    return recorder_write(recorder, world, records, G_N_ELEMENTS(records), error);
}

bool lifecycle_journal_end(const Recorder *recorder, World *world, Pb__TaskFinished *ending,
                           GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    ending->task_id = world->task_id;
    ending->finished_at = timestamp_new(arena, g_get_real_time());
    ProtobufCMessage *records[] = {
        step_new_verdict(arena, world, PB__OUTCOME__OUTCOME_UNKNOWN, PB__JUDGE__JUDGE_HOST),
        recorder->make_last_record ? recorder->make_last_record(recorder->context, arena, world)
                                   : NULL,
        &ending->base,
    };
    return recorder_write(recorder, world, records, G_N_ELEMENTS(records), error);
}

void lifecycle_set_ending(Pb__TaskFinished *ending, Pb__TaskStatus status, const char *summary)
{
    ending->status = status;
    ending->summary = summary;
}

void lifecycle_set_ending_from_last_step(Pb__TaskFinished *ending, const World *world)
{
    const WorldEvent *last = world_last_event(world);
    if (!last || !last->result || !last->result->success)
        return;
    ToolFinish finish;
    if (!tool_read_finish(&finish, last->action, last->arguments))
        return;
    lifecycle_set_ending(ending, finish.success ? TASK_STATUS(SUCCEEDED) : TASK_STATUS(FAILED),
                         finish.summary);
    ending->answer = finish.answer;
}

void lifecycle_set_ending_from_error(Pb__TaskFinished *ending, Lease *lease, GError **cause)
{
    if (lease && fault_is(*cause, FAULT_CANCELLED))
        lease_explain(lease, cause);
    const bool is_cancelled = fault_is(*cause, FAULT_CANCELLED);
    lifecycle_set_ending(ending, is_cancelled ? TASK_STATUS(CANCELLED) : TASK_STATUS(ERROR),
                         (*cause)->message);
}
