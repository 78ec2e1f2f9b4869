#include "app/commands.h"
#include "app/flag_values.h"
#include "app/foreground_task.h"
#include "base/fault.h"
#include "message/message.h"

enum { SEARCH_TIMEOUT_MS = 5000 };

static bool has_skill_for_goal(const DeviceContext *context, Arena *arena, const char *goal)
{
    if (!context->skills.source.client)
        return false;
    Pb__SearchSkillsRequest *request = message_new(arena, &pb__search_skills_request__descriptor);
    request->query = goal;
    request->limit = 1;
    const SkillClientCall call = {context->skills.source.client, arena,
                                  deadline_within(context->resources.stop, SEARCH_TIMEOUT_MS),
                                  false};
    const Pb__SearchSkillsResponse *found = skill_client_search(&call, request, NULL);
    return found && found->n_matches > 0 && found->matches[0]->same_wording;
}

/* A goal that has a skill needs no model, as long as the skill works. The task searches again once
 * it knows the device's app; this search refuses a hopeless run before a session is opened. */
static bool add_deciders(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                         const char *goal, GError **error)
{
    if (!wiring_add_skills(context, arena, settings, error))
        return false;
    const char *no_model = wiring_add_optional_model(context, arena, settings);
    if (!no_model)
        return true;
    if (!has_skill_for_goal(context, arena, goal))
        return FAULT(error, FAULT_INVALID_ARGUMENT, "%s", no_model);
    g_message("if the goal's skill fails, no model can take over: %s", no_model);
    return true;
}

static bool read_checks(TaskSpec *spec, Arena *arena, const AgentSettings *settings, GError **error)
{
    spec->checks = flag_checks(arena, "--check", settings->checks, error);
    if (!spec->checks)
        return false;
    spec->until = flag_checks(arena, "--until", settings->until, error);
    return spec->until != NULL;
}

ExitCode command_run(Arena *arena, const void *values, const char *operand, GError **error)
{
    const AgentSettings *settings = values;
    const char *goal = event_check_goal(arena, flag_text(arena, operand), error);
    DeviceContext context;
    if (!goal || !wiring_context(&context, arena, settings, error))
        return cli_exit_code(*error);

    TaskSpec spec = context.defaults;
    spec.goal = goal;
    if (!read_checks(&spec, arena, settings, error) || !runner_check(&context, &spec, error))
        return cli_exit_code(*error);
    if (!add_deciders(&context, arena, settings, goal, error))
        return cli_exit_code(*error);
    if (!wiring_add_recorder(&context, arena, settings, error))
        return cli_exit_code(*error);
    return foreground_task_start(&context, &spec, arena, settings, error);
}
