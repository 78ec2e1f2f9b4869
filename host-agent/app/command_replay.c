#include "app/commands.h"
#include "app/flag_values.h"
#include "app/foreground_task.h"
#include "base/fault.h"
#include "flow/steps.h"
#include "skill/wording.h"
#include "skill_loader/skill_loader.h"

static bool read_skill(SkillSource *source, Arena *arena, const AgentSettings *settings,
                       const char *path, GError **error)
{
    source->file = skill_file_read(arena, path, error);
    if (!source->file)
        return false;
    const json_t *given = flag_assignments(arena, settings->assignments, error);
    if (!given)
        return false;
    source->file_values = flow_values(arena, source->file, given, error);
    g_prefix_error(error, "--set: ");
    return source->file_values != NULL;
}

ExitCode command_replay(Arena *arena, const void *values, const char *path, GError **error)
{
    const AgentSettings *settings = values;
    DeviceContext context;
    if (!wiring_context(&context, arena, settings, error))
        return cli_exit_code(*error);
    SkillSource *source = &context.skills.source;
    if (!read_skill(source, arena, settings, path, error))
        return cli_exit_code(*error);

    TaskSpec spec = context.defaults;
    const char *goal = wording_fill(arena, source->file->wording, source->file_values);
    spec.goal = event_check_goal(arena, goal, error);
    if (!spec.goal || !runner_check(&context, &spec, error))
        return cli_exit_code(*error);
    if (!wiring_add_recorder(&context, arena, settings, error))
        return cli_exit_code(*error);
    return foreground_task_start(&context, &spec, arena, settings, error);
}
