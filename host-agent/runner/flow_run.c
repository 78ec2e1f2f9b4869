#include "runner/flow_run.h"

#include "runner/flow_decider.h"
#include "secrets/secrets.h"
#include "task/task.h"

static bool check_statement(const Statement *statement, const DeviceSettings *device,
                            GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *arguments =
        statement->sample_arguments ? json_doc_dump(arena, statement->sample_arguments) : "";
    if (!secrets_check(device->secrets, "this step", arguments, error))
        return false;
    const TaskSpec spec = {.goal = statement->sample_text ? statement->sample_text : "",
                           .checks = statement->checks};
    if (!task_check(&spec, device, error))
        return false;
    const SkillSource source = {.file = statement->skill, .file_values = statement->sample_values};
    return !statement->skill || skill_source_check(&source, device, error);
}

bool flow_run_check_uploads(const Flow *flow, const UploadFile *files, GError **error)
{
    for (guint i = 0; i < flow->statements->len; i++) {
        const Statement *statement = flow->statements->pdata[i];
        const Parameter *parameter = tool_file_parameter(tool_find(statement->keyword));
        const char *name =
            parameter ? json_doc_text(statement->sample_arguments, parameter->name) : NULL;
        if (!name || upload_files_find(files, name, NULL))
            continue;
        (void)FAULT(error, FAULT_INVALID_ARGUMENT,
                    "no file has the name \"%s\"; add `NAME: PATH` to the suite's `files`, and "
                    "upload it by that name",
                    name);
        return statement_locate(flow, statement, error);
    }
    return true;
}

bool flow_run_check(const DeviceContext *context, const Flow *flow, GError **error)
{
    const DeviceSettings *device = &context->resources.device_settings;
    const ScreenKind kind = device_guess_kind(device->capabilities);
    for (guint i = 0; i < flow->statements->len; i++) {
        const Statement *statement = flow->statements->pdata[i];
        if (statement_is_for(statement, kind) && !check_statement(statement, device, error))
            return statement_locate(flow, statement, error);
    }
    if (!flow_run_check_uploads(flow, device->files, error))
        return false;
    return flow_check_platform(flow, kind, error);
}

bool flow_run_has_recording(const FlowTask *task, const Statement *statement, ScreenKind kind)
{
    if (statement->skill)
        return true;
    g_autoptr(Arena) arena = arena_new();
    FoundRecording found;
    return task->recordings &&
           recordings_find(&found, task->recordings, arena, statement, kind, statement->sample_text,
                           statement->sample_values, NULL) &&
           found.skill;
}

bool flow_run_check_needs_no_model(const FlowTask *task, ScreenKind kind, GError **error)
{
    const Flow *flow = task->flow;
    for (guint i = 0; i < flow->statements->len; i++) {
        const Statement *statement = flow->statements->pdata[i];
        if (statement->is_conditional || !statement_is_for(statement, kind))
            continue;
        if (statement->checks && check_list_needs_model(statement->checks)) {
            (void)FAULT(error, FAULT_FAILED_PRECONDITION, "this check has an `ask`");
            return statement_locate(flow, statement, error);
        }
        if (statement->kind == STATEMENT_DO && !flow_run_has_recording(task, statement, kind)) {
            (void)FAULT(error, FAULT_FAILED_PRECONDITION,
                        "this sentence has no recording for %s yet", flow_platform_name(kind));
            return statement_locate(flow, statement, error);
        }
    }
    return true;
}

bool flow_run(const DeviceContext *context, const TaskSpec *given, const FlowTask *task,
              World *world, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const TaskResources resources = runner_resources(arena, context, world->task_id);
    /* The decider applies the limits on the model, so that the teardown runs after them too. */
    TaskSpec spec = *given;
    spec.origin = TASK_ORIGIN(FLOW);
    spec.limits = (TaskLimits){.seconds = given->limits.seconds};
    const FlowDeciderOptions options = {context, task, given->limits};
    const Task parts = {&spec, &resources, .decider = flow_decider_new(arena, &options)};
    return task_run(&parts, world, error);
}
