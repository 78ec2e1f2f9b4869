#include "runner/runner.h"

#include "task/task.h"

bool runner_check(const DeviceContext *context, const TaskSpec *spec, GError **error)
{
    const DeviceSettings *device_settings = &context->resources.device_settings;
    if (!task_check(spec, device_settings, error))
        return false;
    return skill_source_check(&context->skills.source, device_settings, error);
}

/* The `finally` of a skill file holds for the task too: whoever finishes it, and after a resume. */
static const CheckList *gather_checks(Arena *arena, const TaskSpec *spec, const SkillSource *source)
{
    if (!source->file)
        return spec->checks;
    CheckList *checks = arena_list(arena);
    if (spec->checks)
        g_ptr_array_extend(checks, (GPtrArray *)spec->checks, NULL, NULL);
    check_list_add_final(checks, arena, source->file, source->file_values);
    return checks;
}

TaskResources runner_resources(Arena *arena, const DeviceContext *context, const char *task_id)
{
    TaskResources resources = context->resources;
    if (context->cloud && !resources.lease)
        resources.lease = arena_adopt(arena, lease_start(context->cloud, task_id, DEADLINE_NEVER),
                                      (GDestroyNotify)lease_stop);
    return resources;
}

bool runner_run(const DeviceContext *context, const TaskSpec *given, World *world, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const TaskResources resources = runner_resources(arena, context, world->task_id);
    const SkillOptions *skills = &context->skills;
    TaskSpec spec = *given;
    spec.checks = gather_checks(arena, given, &skills->source);

    Decider *model = context->model.planner ? model_decider_new(arena, context->model) : NULL;
    const ReplayOptions options = {skills->source, model, skills->forbids_repair};
    Decider *replay = replay_decider_new(arena, &options);
    TaskObserver *observer =
        learning_observer_new(arena, replay_decider_status(replay), skills->destination,
                              skills->source.variables, model != NULL);
    if (context->report)
        observer = task_report_observer_new(arena, context->report, replay_decider_status(replay),
                                            observer);
    const Task task = {&spec, &resources, replay, observer};
    return task_run(&task, world, error);
}
