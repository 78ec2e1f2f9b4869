#include "suite/fleet_case.h"

#include "base/fault.h"
#include "base/text.h"
#include "flow/page.h"
#include "flow/skill_file.h"
#include "message/message.h"
#include "message/timestamp.h"
#include "suite/bundle.h"
#include "suite/skill_files.h"

#include <string.h>

GPtrArray *fleet_case_labels(Arena *arena, const SuiteCase *test, const FleetOptions *options)
{
    GPtrArray *labels = arena_list(arena);
    g_ptr_array_extend(labels, test->labels, NULL, NULL);
    g_ptr_array_extend(labels, (GPtrArray *)options->labels, NULL, NULL);
    return labels;
}

/* A web address asks for a browser, and an app's id for a phone. */
static bool app_suits(const char *app, ScreenKind kind)
{
    if (!app || g_str_has_prefix(app, "{{"))
        return true;
    const bool is_address = g_regex_match_simple("^https?://", app, G_REGEX_CASELESS, 0);
    return is_address == (kind == SCREEN_WEB);
}

static bool runs_on(const SuiteCase *test, const FleetOptions *options, ScreenKind kind)
{
    const Pb__Platform platform = page_platform(&(Screen){.kind = kind});
    if (test->skill && test->skill->platform && test->skill->platform != platform)
        return false;
    if (test->flow && !flow_check_platform(test->flow, kind, NULL))
        return false;
    if (options->platform)
        return options->platform == platform;
    return app_suits(test->app ? test->app : options->app, kind);
}

Platforms fleet_case_platforms(const SuiteCase *test, const FleetOptions *options)
{
    Platforms platforms = 0;
    for (ScreenKind kind = SCREEN_ANDROID; kind <= SCREEN_WEB; kind++) {
        if (runs_on(test, options, kind))
            platforms |= 1 << kind;
    }
    return platforms;
}

static void add_file(GPtrArray *files, Arena *arena, BundleFile given)
{
    Pb__FlowFile *file = message_new(arena, &pb__flow_file__descriptor);
    file->name = text_mend(arena, given.name, strlen(given.name));
    file->content = (ProtobufCBinaryData){given.size, (uint8_t *)given.bytes};
    g_ptr_array_add(files, file);
}

static NewRecording *find_unsaved(const CaseRun *run, const char *name)
{
    for (guint i = 0; i < run->recordings.unsaved->len; i++) {
        NewRecording *recording = run->recordings.unsaved->pdata[i];
        if (g_str_equal(recording->name, name))
            return recording;
    }
    return NULL;
}

static bool add_files(Pb__TaskFlow *flow, Arena *arena, const CaseRun *run, GError **error)
{
    const GPtrArray *bundle = bundle_pack(arena, run->test, error);
    if (!bundle)
        return false;
    GPtrArray *files = arena_list(arena);
    for (guint i = 0; i < bundle->len; i++) {
        const BundleFile *file = bundle->pdata[i];
        if (!find_unsaved(run, file->name))
            add_file(files, arena, *file);
    }
    for (guint i = 0; i < run->recordings.unsaved->len; i++) {
        const NewRecording *made = run->recordings.unsaved->pdata[i];
        add_file(files, arena, (BundleFile){made->name, made->text, strlen(made->text)});
    }
    MESSAGE_SET_LIST(flow, files, files);
    return true;
}

static void add_values(Pb__TaskFlow *flow, Arena *arena, const json_t *overrides)
{
    GPtrArray *values = arena_list(arena);
    const char *name;
    json_t *text;
    json_object_foreach((json_t *)overrides, name, text)
    {
        Pb__FlowValue *value = message_new(arena, &pb__flow_value__descriptor);
        value->name = name;
        value->value = json_string_value(text);
        g_ptr_array_add(values, value);
    }
    MESSAGE_SET_LIST(flow, values, values);
}

static bool check_no_secret(const char *what, const void *bytes, size_t size,
                            const ScreenSecret *secrets, GError **error)
{
    for (const ScreenSecret *secret = secrets; size > 0 && secret->text; secret++) {
        if (*secret->text && g_strstr_len(bytes, (gssize)size, secret->text))
            return FAULT(error, FAULT_INVALID_ARGUMENT,
                         "%s has the value of a secret, which the cloud would store; write %s "
                         "there, and set that secret on the hosts",
                         what, secret->mask);
    }
    return true;
}

static bool check_no_secrets(const Pb__SubmitTaskRequest *request, const ScreenSecret *secrets,
                             GError **error)
{
    const Pb__TaskFlow *flow = request->flow;
    for (size_t i = 0; i < flow->n_files; i++) {
        const Pb__FlowFile *file = flow->files[i];
        if (!check_no_secret(file->name, file->content.data, file->content.len, secrets, error))
            return false;
    }
    for (size_t i = 0; i < flow->n_values; i++) {
        const char *value = flow->values[i]->value;
        if (!check_no_secret("--set", value, strlen(value), secrets, error))
            return false;
    }
    return check_no_secret("--app", request->app, strlen(request->app), secrets, error);
}

Pb__SubmitTaskRequest *fleet_case_request(Arena *arena, const CaseRun *run,
                                          const FleetOptions *options, GError **error)
{
    const SuiteCase *test = run->test;
    Pb__SubmitTaskRequest *request = message_new(arena, &pb__submit_task_request__descriptor);
    request->task_id = event_new_task_id(arena);
    request->goal = test->goal;
    request->app = options->app ? options->app : "";
    request->start_by =
        timestamp_new(arena, g_get_real_time() + options->queue_seconds * G_TIME_SPAN_SECOND);
    const GPtrArray *labels = fleet_case_labels(arena, test, options);
    MESSAGE_SET_LIST(request, labels, labels);
    request->options = message_new(arena, &pb__task_options__descriptor);
    request->options->max_steps = (guint32)options->limits.steps;
    request->options->max_seconds = (guint32)options->limits.seconds;
    request->options->max_tokens = (guint32)options->limits.tokens;

    Pb__TaskFlow *flow = request->flow = message_new(arena, &pb__task_flow__descriptor);
    g_ptr_array_find(test->suite->cases, test, &flow->case_index);
    flow->heal = run->options.heals;
    flow->no_skills = !run->options.uses_skills;
    add_values(flow, arena, options->overrides);
    if (!add_files(flow, arena, run, error) || !event_check_flow(flow, error))
        return NULL;
    return check_no_secrets(request, options->secrets, error) ? request : NULL;
}

static void take_recording(CaseRun *run, const Pb__FlowRecording *sent)
{
    Arena *arena = run->arena;
    g_autoptr(Arena) scratch = arena_new();
    if (!run->options.uses_skills || !skill_files_may_make(run->test, sent->name) ||
        !skill_file_parse(scratch, sent->text, NULL)) {
        g_warning("%s is not saved, since it is no recording of this case", sent->name);
        return;
    }
    NewRecording *recording = find_unsaved(run, sent->name);
    if (!recording) {
        recording = ARENA_NEW(arena, NewRecording, 1);
        recording->name = arena_strdup(arena, sent->name);
        recording->replaced = arena_strdup(arena, sent->replaced);
        g_ptr_array_add(run->recordings.unsaved, recording);
    }
    recording->text = arena_strdup(arena, sent->text);
}

void fleet_case_take_report(CaseRun *run, const Pb__FlowReport *report)
{
    run->last.report = (TaskReport){
        .arena = run->arena,
        .failed_step = report->failed_step,
        .file = arena_strdup(run->arena, report->file),
        .line = (int)report->line,
        .screen = arena_strdup(run->arena, report->screen),
        .is_healed = report->healed,
    };
    for (size_t i = 0; i < report->n_recordings; i++)
        take_recording(run, report->recordings[i]);
}
