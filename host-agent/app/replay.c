#include "app/commands.h"
#include "app/job.h"
#include "base/fault.h"
#include "flow/skill_file.h"
#include "flow/steps.h"
#include "skill/wording.h"
#include "skill_loader/skill_loader.h"

static bool read_skill(Task *task, Arena *arena, const AgentSettings *settings, const char *path,
                       GError **error)
{
    const Skill *skill = skill_file_read(arena, path, error);
    const json_t *given = skill ? parts_assignments(arena, settings, error) : NULL;
    if (!given)
        return false;
    task->skills.file = skill;
    task->skills.values = flow_values(arena, skill, given, error);
    g_prefix_error(error, "--set: ");
    return task->skills.values &&
           (task->goal = event_check_goal(
                arena, wording_fill(arena, skill->wording, task->skills.values), error));
}

ExitCode command_replay(Arena *arena, const void *values, const char *path, GError **error)
{
    const AgentSettings *settings = values;
    Station station = {.stop = parts_stop(arena)};
    if (!parts_task(&station.task, arena, settings, error) ||
        !read_skill(&station.task, arena, settings, path, error) ||
        !task_check(&station.task, error) || !parts_connect(&station, arena, settings, error))
        return cli_exit_code(*error);
    return job_run(&station, arena, settings, error);
}
