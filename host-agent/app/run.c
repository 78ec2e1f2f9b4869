#include "app/commands.h"
#include "app/job.h"
#include "base/fault.h"
#include "base/text.h"
#include "message/message.h"

#include <string.h>

enum { SEARCH_MS = 5000 };

static bool has_skill_for_goal(const Station *station, Arena *arena)
{
    Pb__SearchSkillsRequest *request = message_new(arena, &pb__search_skills_request__descriptor);
    request->query = station->task.goal;
    request->limit = 1;
    const SkillClientCall call = {station->task.skills.skill_client, arena,
                                  deadline_within(station->stop, SEARCH_MS), false};
    const Pb__SearchSkillsResponse *found =
        call.skill_client ? skill_client_search(&call, request, NULL) : NULL;
    return found && found->n_matches > 0 && found->matches[0]->same_wording;
}

/* A goal that has a skill needs no model, as long as the skill works. The task searches again once
 * it knows the device's app; this search refuses a hopeless run before a session is opened. */
static bool find_planner(Station *station, Arena *arena, const AgentSettings *settings,
                         GError **error)
{
    const char *no_model = parts_try_planner(&station->task, arena, settings);
    if (no_model && !has_skill_for_goal(station, arena))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s", no_model);
    if (no_model)
        g_message("if the goal's skill fails, no model can take over: %s", no_model);
    return true;
}

ExitCode command_run(Arena *arena, const void *values, const char *words, GError **error)
{
    const AgentSettings *settings = values;
    Station station = {.stop = parts_stop(arena)};
    const char *goal = event_check_goal(arena, text_mend(arena, words, strlen(words)), error);
    if (!goal || !parts_task(&station.task, arena, settings, error))
        return cli_exit_code(*error);
    station.task.goal = goal;
    if (!task_check(&station.task, error) ||
        !parts_skills(&station.task.skills, arena, settings, error) ||
        !find_planner(&station, arena, settings, error) ||
        !parts_connect(&station, arena, settings, error))
        return cli_exit_code(*error);
    return job_run(&station, arena, settings, error);
}
