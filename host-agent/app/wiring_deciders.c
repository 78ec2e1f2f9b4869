/* What decides a task's steps: the model, and the skills. */
#include "app/wiring.h"
#include "base/fault.h"
#include "deciders/model_asker.h"

const Planner *wiring_planner(Arena *arena, const AgentSettings *settings, GError **error)
{
    Planner *planner = ARENA_NEW(arena, Planner, 1);
    planner->uses_compact_prompt = g_strcmp0(settings->prompt, "compact") == 0;
    if (settings_is_direct(settings)) {
        planner->llm =
            arena_adopt(arena, llm_new(&settings->model, error), (GDestroyNotify)llm_free);
        return planner->llm ? planner : NULL;
    }
    planner->model = settings->model.model;
    planner->timeout_ms = (settings->model.timeout_seconds + WIRING_MODEL_MARGIN_SECONDS) * 1000;
    planner->patience_ms = settings->cloud_timeout_seconds * 1000;
    planner->cloud = wiring_cloud(arena, settings, error);
    if (!settings->cloud)
        g_prefix_error(error, "AI_PLANNER_TRANSPORT is cloud, but ");
    return planner->cloud ? planner : NULL;
}

bool wiring_add_model(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                      GError **error)
{
    context->model.planner = wiring_planner(arena, settings, error);
    if (!context->model.planner)
        return false;
    context->resources.asker = model_asker_new(arena, context->model);
    return true;
}

const char *wiring_add_optional_model(DeviceContext *context, Arena *arena,
                                      const AgentSettings *settings)
{
    g_autoptr(GError) error = NULL;
    if (wiring_add_model(context, arena, settings, &error))
        return NULL;
    return arena_strdup(arena, error->message);
}

const SkillClient *wiring_skill_client(Arena *arena, const AgentSettings *settings, GError **error)
{
    SkillClient *client = ARENA_NEW(arena, SkillClient, 1);
    if (settings_share_decisions(settings)) {
        client->cloud = wiring_cloud(arena, settings, error);
        return client->cloud ? client : NULL;
    }
    g_autofree char *path = settings_state_path(settings, "skills.db");
    client->skill_store = arena_adopt(arena, skill_store_open(path, &settings->embedding, error),
                                      (GDestroyNotify)skill_store_free);
    return client->skill_store ? client : NULL;
}

bool wiring_add_skills(DeviceContext *context, Arena *arena, const AgentSettings *settings,
                       GError **error)
{
    if (settings->no_skills)
        return true;
    g_autoptr(GError) cause = NULL;
    const SkillClient *client = wiring_skill_client(arena, settings, &cause);
    if (fault_is(cause, FAULT_INVALID_ARGUMENT))
        return fault_pass(error, &cause);
    if (cause)
        g_warning("going on without skills: %s", cause->message);
    context->skills.source.client = client;
    context->skills.destination.client = client;
    return true;
}
