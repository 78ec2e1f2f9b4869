#include "fleet/submitted_flow.h"

#include "base/fault.h"
#include "message/message.h"
#include "suite/bundle.h"
#include "suite/case_task.h"

static const SuiteCase *read_case(Arena *arena, const Pb__TaskFlow *flow, GError **error)
{
    if (!flow)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT,
                          "its flow is gone, as after an import; submit it again");
    if (!event_check_flow(flow, error))
        return NULL;
    GPtrArray *files = arena_list(arena);
    for (size_t i = 0; i < flow->n_files; i++) {
        const Pb__FlowFile *sent = flow->files[i];
        BundleFile *file = ARENA_NEW(arena, BundleFile, 1);
        *file = (BundleFile){sent->name, (const char *)sent->content.data, sent->content.len};
        g_ptr_array_add(files, file);
    }
    json_t *overrides = json_doc_adopt(arena, json_object());
    for (size_t i = 0; i < flow->n_values; i++)
        json_object_set_new(overrides, flow->values[i]->name, json_string(flow->values[i]->value));
    const Suite *suite =
        suite_read(arena, bundle_open(arena, files), flow->files[0]->name, overrides, error);
    if (!suite)
        return NULL;
    if (flow->case_index >= suite->cases->len)
        return FAULT_NULL(error, FAULT_INVALID_ARGUMENT, "case_index must be below %u",
                          suite->cases->len);
    return suite->cases->pdata[flow->case_index];
}

/* The suite's files hide those of the same name that the host offers with --file. */
static bool add_uploads(DeviceSettings *device, Arena *arena, const Suite *suite, GError **error)
{
    const UploadFile *files = NULL;
    if (!suite_add_uploads(&files, arena, suite, error))
        return false;
    for (const UploadFile *own = device->files; own && own->name; own++) {
        if (!upload_files_find(files, own->name, NULL))
            upload_files_add(arena, &files, own->name, own->path, NULL);
    }
    device->files = files;
    return true;
}

static ProtobufCMessage *make_report(void *context, Arena *arena, const World *world)
{
    const CaseTask *task = context;
    Pb__FlowReport *report = message_new(arena, &pb__flow_report__descriptor);
    report->task_id = world->task_id;
    report->failed_step = task->report->failed_step;
    report->file = task->report->file;
    report->line = (guint32)task->report->line;
    report->screen = task->report->screen;
    report->healed = task->report->is_healed;
    GPtrArray *recordings = arena_list(arena);
    for (guint i = 0; task->recordings && i < task->recordings->unsaved->len; i++) {
        const NewRecording *made = task->recordings->unsaved->pdata[i];
        Pb__FlowRecording *recording = message_new(arena, &pb__flow_recording__descriptor);
        recording->name = made->name;
        recording->text = made->text;
        recording->replaced = made->replaced;
        g_ptr_array_add(recordings, recording);
    }
    MESSAGE_SET_LIST(report, recordings, recordings);
    return &report->base;
}

/* Whether the task starts where its submitter says, and not at the device's own app. */
static bool names_its_start(const SuiteCase *test, const TaskSpec *spec)
{
    return test->app || (!spec->app && test->flow && test->skill && *test->skill->start);
}

bool submitted_flow_run(const Pb__TaskFlow *flow, const DeviceContext *context,
                        const TaskSpec *spec, World *world, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const SuiteCase *test = read_case(arena, flow, error);
    if (!test)
        return false;
    Recordings recordings = {test->suite->files, arena_list(arena)};
    TaskReport report = {.arena = arena};
    CaseTask task = {test, flow->no_skills ? NULL : &recordings, flow->heal, &report};

    DeviceContext own_context = *context;
    own_context.resources.recorder.make_last_record = make_report;
    own_context.resources.recorder.context = &task;
    if (!add_uploads(&own_context.resources.device_settings, arena, test->suite, error))
        return false;
    TaskSpec own_spec = *spec;
    own_spec.app_is_untrusted |= names_its_start(test, spec);
    if (!case_task_check(&task, &own_context, &own_spec, error))
        return suite_locate(test->suite, error);
    return case_task_run(&task, &own_context, &own_spec, world, error);
}
