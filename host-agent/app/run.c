#include "app/commands.h"
#include "app/job.h"
#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"

#include <string.h>

enum { SEARCH_MS = 5000 };

static bool has_skill_for_goal(const Job *job, Arena *arena)
{
    Pb__SearchSkillsRequest *request = message_new(arena, &pb__search_skills_request__descriptor);
    request->query = job->task.goal;
    request->limit = 1;
    const LibraryCall call = {job->task.skills.library, arena,
                              deadline_within(job->stop, SEARCH_MS), false};
    const Pb__SearchSkillsResponse *found =
        call.library ? library_search(&call, request, NULL) : NULL;
    return found && found->n_matches > 0 && found->matches[0]->same_wording;
}

/* A goal that has a skill needs no model, as long as the skill works. */
static bool find_planner(Job *job, Arena *arena, GError **error)
{
    g_autoptr(GError) cause = NULL;
    job->task.planner = parts_planner(arena, job->settings, &cause);
    if (job->task.planner)
        return true;
    if (!has_skill_for_goal(job, arena))
        return fault_pass(error, &cause);
    g_message("if the goal's skill fails, no model can take over: %s", cause->message);
    return true;
}

ExitCode command_run(Arena *arena, const void *values, const char *words, GError **error)
{
    Job job = {values, .stop = parts_stop(arena)};
    const char *goal = event_check_goal(arena, text_mend(arena, words, strlen(words)), error);
    if (!goal || !parts_task(&job.task, arena, job.settings, error))
        return cli_exit_code(*error);
    job.task.goal = goal;
    if (!task_check(&job.task, error) ||
        !parts_skills(&job.task.skills, arena, job.settings, error) ||
        !find_planner(&job, arena, error) || !job_connect(&job, arena, error))
        return cli_exit_code(*error);
    return job_run_and_report(&job, arena, error);
}
