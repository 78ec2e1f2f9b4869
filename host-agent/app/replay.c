#include "app/commands.h"
#include "app/job.h"
#include "base/fault.h"
#include "skill/wording.h"
#include "skills/file.h"
#include "skills/flow.h"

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
    Job job = {values, .stop = parts_stop(arena)};
    if (!parts_task(&job.task, arena, job.settings, error) ||
        !read_skill(&job.task, arena, job.settings, path, error) || !task_check(&job.task, error) ||
        !job_connect(&job, arena, error))
        return cli_exit_code(*error);
    return job_run_and_report(&job, arena, error);
}
